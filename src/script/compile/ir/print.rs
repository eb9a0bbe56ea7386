//! The IR as text: `t3` is a temp, `v1` a variable, `L0` a label and `f2` a function.

use std::fmt::{self, Display, Formatter};

use super::{Block, Operand, Program, Stmt, Turns};

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Temp(temp) => write!(f, "t{}", temp.0),
            // A word this large is a mask or a float's bits.
            Self::Const(word) if word.unsigned_abs() >> 24 != 0 => write!(f, "{word:#x}"),
            Self::Const(word) => write!(f, "{word}"),
        }
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (id, function) in self.functions.iter().enumerate() {
            let kind = if self.entries.contains(&id) { "entry" } else { "function" };
            let parameters = list((0..function.parameters.len()).map(|temp| format!("t{temp}")));
            let results = list(function.results.iter().map(|cell| format!("v{}", cell.0)));
            writeln!(f, "{kind} f{id}({parameters}) -> {results}")?;
            block(f, &function.body, 1)?;
        }
        Ok(())
    }
}

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn block(f: &mut Formatter<'_>, body: &Block, depth: usize) -> fmt::Result {
    let indent = "  ".repeat(depth);
    if body.fuel > 0 {
        writeln!(f, "{indent}costs {}", body.fuel)?;
    }
    for statement in &body.statements {
        writeln!(f, "{indent}{}", first_line(statement))?;
        for (index, inner) in statement.blocks().enumerate() {
            if index > 0 && !inner.statements.is_empty() {
                writeln!(f, "{indent}else")?;
            }
            block(f, inner, depth + 1)?;
        }
    }
    Ok(())
}

/// A statement without the blocks inside it.
pub fn first_line(statement: &Stmt) -> String {
    let operands = list(statement.operands());
    match statement {
        Stmt::Set(temp, op, _) => format!("t{} = {op:?} {operands}", temp.0).trim_end().to_owned(),
        Stmt::Get(temp, cell) => format!("t{} = v{}", temp.0, cell.0),
        Stmt::Put(cell, _) => format!("v{} = {operands}", cell.0),
        Stmt::Forget(cell) => format!("forget v{}", cell.0),
        Stmt::Require(_) => format!("require {operands}"),
        Stmt::Spend(_) => format!("spend {operands}"),
        Stmt::If(..) => format!("if {operands}"),
        Stmt::Scope(label, _) => format!("scope L{}", label.0),
        Stmt::Leave(label) => format!("leave L{}", label.0),
        Stmt::Loop(Turns::Forever, _) => "loop".to_owned(),
        Stmt::Loop(Turns::Count { counter, .. }, _) => {
            format!("for t{} in range({operands})", counter.0)
        }
        Stmt::Loop(Turns::Members { square, .. }, _) => {
            format!("for t{} in set({operands})", square.0)
        }
        Stmt::Call { function, results, .. } => {
            let results = list(results.iter().copied().map(Operand::Temp));
            format!("{results} = f{function}({operands})")
        }
    }
}
