//! A script with its parameters chosen, ready to judge positions.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use plylab_common::text::{Diagnostic, FailingPosition, choices, did_you_mean, shell};
use plylab_engine::board::{Position, Side};
use plylab_engine::rules::{Move, Rules};

use super::compile::{self, Compiled, Machine, Mode, Subject};
use super::error::Fault;
use super::interpreter::{Interpreter, Notes, Question};
use super::java::{carried, translation};
use super::{Number, Script, Source, api};

choices! {
    /// How a script is run.
    #[derive(Default)]
    pub enum Backend {
        /// Compiled where possible, and otherwise interpreted with a warning.
        #[default]
        Auto = "auto",
        Compiled = "compiled",
        Interpreter = "interpreter" | "interpreted",
    }
}

#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// New values for the script's parameters; of two with one name, the later counts.
    pub parameters: Vec<(String, Number)>,
    pub backend: Backend,
    /// A term that gives zero.
    pub switched_off: Option<String>,
    /// The script whose value is used for a call that fails. With none, the failure is an error.
    pub stand_in: Option<Source>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    pub value: f64,
    /// Each term's total, in the order first met. Those that did not run come last, as 0.
    pub terms: Vec<(String, f64)>,
    pub log: Vec<String>,
}

#[derive(Clone)]
pub struct Heuristic(Arc<Prepared>);

struct Prepared {
    script: Script,
    rules: Rules,
    setup: Setup,
    interpreter: Interpreter,
    compiled: Option<Arc<Compiled>>,
    /// Runs a Java file with its terms. Games do not need it, so it is made when first asked for.
    with_terms: OnceLock<Result<Option<Interpreter>, Diagnostic>>,
    /// Worked out when first asked for, if the script is interpreted.
    never_fails: OnceLock<bool>,
    /// What stands in for a call that fails.
    fallback: Option<Heuristic>,
    warnings: Vec<Diagnostic>,
    reads_ply: bool,
    logs: bool,
}

impl Heuristic {
    pub fn new(script: &Script, rules: &Rules, setup: &Setup) -> Result<Self, Diagnostic> {
        let parameters = setup.parameters.iter().map(|(name, value)| {
            typed(script, name, *value)
                .map_err(|fault| fault.against(script.source()).about_key(name))
        });
        let parameters = parameters.collect::<Result<Vec<_>, _>>()?;
        let script = &match script.source().is_java() && !parameters.is_empty() {
            true => carried::with_numbers(script, &parameters, rules)?,
            false => script.clone(),
        };
        let term_warnings: Vec<_> = translation::term_warnings(script.source()).collect();
        let script = &match setup.switched_off {
            Some(_) => script.with_terms(rules)?.unwrap_or_else(|| script.clone()),
            None => script.clone(),
        };
        let refused = |fault: Fault| fault.against(script.source());
        let falls_back = setup.stand_in.is_some();
        let switched_off = setup.switched_off.as_deref();
        let interpreter =
            Interpreter::new(script, rules, &parameters, switched_off).map_err(refused)?;
        let (constants, mode) = (interpreter.constants(), Mode::Play { falls_back });
        let subject = Subject { script, rules, constants, switched_off, mode };
        let (compiled, mut warnings) = match setup.backend {
            Backend::Interpreter => (None, Vec::new()),
            backend => match Compiled::new(&subject) {
                Ok(compiled) => (Some(Arc::new(compiled)), Vec::new()),
                Err(why) if backend == Backend::Auto => (None, vec![slow(&why, script)]),
                Err(why) => {
                    return Err(refused(
                        why.with_help("`--backend auto` interprets such a script"),
                    ));
                }
            },
        };
        warnings.extend(script.source().encoding_warnings());
        warnings.extend(term_warnings);
        warnings.extend(script.untrained(rules));
        warnings.extend(script.unused_tensors());
        Ok(Self(Arc::new(Prepared {
            script: script.clone(),
            rules: *rules,
            setup: Setup { parameters, ..setup.clone() },
            interpreter,
            compiled,
            with_terms: OnceLock::new(),
            never_fails: OnceLock::new(),
            fallback: setup
                .stand_in
                .as_ref()
                .map(|source| Self::stand_in(source, rules))
                .transpose()?,
            warnings,
            reads_ply: script.calls(|builtin| builtin == api::Builtin::Board(api::Board::GetPly)),
            logs: script.calls(api::Builtin::logs),
        })))
    }

    /// Every Java entry of a class has the same stand-in, so one that is in use is shared.
    fn stand_in(source: &Source, rules: &Rules) -> Result<Self, Diagnostic> {
        static IN_USE: Mutex<Vec<Weak<Prepared>>> = Mutex::new(Vec::new());
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|known| known.strong_count() > 0);
        let is_same = |known: &Arc<Prepared>| {
            known.rules == *rules && known.script.source().text() == source.text()
        };
        if let Some(known) = in_use.iter().filter_map(Weak::upgrade).find(is_same) {
            return Ok(Self(known));
        }
        let new = Self::new(&Script::load(source.clone(), rules)?, rules, &Setup::default())?;
        in_use.push(Arc::downgrade(&new.0));
        Ok(new)
    }

    pub fn script(&self) -> &Script {
        &self.0.script
    }

    pub fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// The backend in use, which is never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        if self.0.compiled.is_some() { Backend::Compiled } else { Backend::Interpreter }
    }

    /// What the author should be told once, before play.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// Whether the script has any log calls.
    pub fn logs(&self) -> bool {
        self.0.logs
    }

    /// Whether a search should remember its values. Learnt tables are many, and too large for the
    /// processor's nearest cache.
    pub(super) fn is_costly(&self) -> bool {
        self.0.compiled.as_ref().is_none_or(|code| code.is_costly) || self.script().has_weights()
    }

    /// Whether the compiler proves that no call fails. It is asked under `--backend interpreter`
    /// too, so that both backends search alike.
    pub(super) fn never_fails(&self) -> bool {
        let Prepared { script, rules, setup, interpreter, compiled, .. } = &*self.0;
        *self.0.never_fails.get_or_init(|| match compiled {
            Some(compiled) => compiled.never_gives_up,
            None if setup.backend == Backend::Interpreter => compile::never_gives_up(&Subject {
                script,
                rules,
                constants: interpreter.constants(),
                switched_off: self.switched_off(),
                mode: Mode::Play { falls_back: setup.stand_in.is_some() },
            }),
            None => false,
        })
    }

    /// What stands in for a call that fails.
    pub(super) fn fallback(&self) -> Option<&Self> {
        self.0.fallback.as_ref()
    }

    /// Whether the stand-in's value is used for a call that fails in this way.
    pub(super) fn recovers_from(&self, fault: &Fault, question: &Question) -> bool {
        self.0.fallback.is_some() && question.step.is_none() && fault.is_recoverable()
    }

    /// The compiled code alone, without the interpreter behind it.
    pub(super) fn machine(&self, side: Side) -> Option<Machine> {
        self.0.compiled.as_ref().map(|compiled| Machine::new(compiled, side))
    }

    /// A position's value for `side`, with its terms and its log.
    pub fn explain(
        &self,
        position: &Position,
        ply: u32,
        side: Side,
    ) -> Result<Explanation, Diagnostic> {
        let question = Question { position: *position, ply, side, step: None };
        let mut notes = Notes::default();
        let answer = self.0.interpreter.answer(&question, Some(&mut notes));
        let interpreted = match (answer, &self.0.fallback) {
            (Ok(value), _) => value,
            (Err(fault), Some(example)) if fault.is_recoverable() => {
                let failure = self.failure(&fault, &question, &[]).summary();
                notes.log.push(format!("{failure}; the example heuristic stands in"));
                return Ok(Explanation { log: notes.log, ..example.explain(position, ply, side)? });
            }
            (Err(fault), _) => return Err(self.failure(&fault, &question, &notes.log)),
        };
        let compiled = self.machine(side).and_then(|mut machine| machine.answer(&question));
        let value = compiled.unwrap_or(interpreted);
        notes.list_terms_of(self.script());
        let terms = self.java_terms(&question)?.unwrap_or(notes.terms);
        Ok(Explanation { value, terms, log: notes.log })
    }

    /// The terms of a Java file that plays without them.
    fn java_terms(&self, question: &Question) -> Result<Option<Vec<(String, f64)>>, Diagnostic> {
        let Prepared { script, rules, with_terms, .. } = &*self.0;
        let with_terms = with_terms.get_or_init(|| {
            let Some(named) = script.with_terms(rules)? else { return Ok(None) };
            let interpreter = Interpreter::new(&named, rules, &[], None);
            interpreter.map(Some).map_err(|fault| fault.against(named.source()))
        });
        let Some(interpreter) = with_terms.as_ref().map_err(Diagnostic::clone)? else {
            return Ok(None);
        };
        let (mut notes, source) = (Notes::default(), interpreter.script().source());
        interpreter.answer(question, Some(&mut notes)).map_err(|fault| fault.against(source))?;
        notes.list_terms_of(interpreter.script());
        Ok(Some(notes.terms))
    }

    /// What `rateMove` makes of a move other than a pass, for a search that judges for `side`.
    pub fn rate(
        &self,
        position: &Position,
        ply: u32,
        side: Side,
        legal: &Move,
    ) -> Result<f64, Diagnostic> {
        self.interpret(&Question { position: *position, ply, side, step: Some(legal.step()) }, None)
    }

    pub(super) fn switched_off(&self) -> Option<&str> {
        self.0.setup.switched_off.as_deref()
    }

    pub(super) fn interpreter(&self) -> &Interpreter {
        &self.0.interpreter
    }

    pub(super) fn reads_ply(&self) -> bool {
        self.0.reads_ply
    }

    /// Like compiled code, it gives an infinity where the stand-in's value is to be used.
    pub(super) fn interpret(
        &self,
        question: &Question,
        mut notes: Option<&mut Notes>,
    ) -> Result<f64, Diagnostic> {
        match self.0.interpreter.answer(question, notes.as_deref_mut()) {
            Ok(value) => Ok(value),
            Err(fault) if self.recovers_from(&fault, question) => Ok(f64::INFINITY),
            Err(fault) => {
                Err(self.failure(&fault, question, notes.map_or(&[], |notes| &notes.log)))
            }
        }
    }

    /// A fault with the board that it happened on, and the command that shows it again.
    pub(super) fn failure(&self, fault: &Fault, question: &Question, log: &[String]) -> Diagnostic {
        let source = self.script().source();
        let mut failure = fault.against(source);
        if source.is_java() && fault.is_recoverable() {
            translation::add_exception_hint(&mut failure);
        }
        failure.position = Some(FailingPosition {
            fen: self.rules().fen(&question.position),
            diagram: self.rules().diagram(&question.position).to_string(),
            log: log[log.len().saturating_sub(20)..].to_vec(),
            command: self.eval_command(question),
        });
        failure
    }

    fn eval_command(&self, question: &Question) -> String {
        let Prepared { script, rules, setup, reads_ply, .. } = &*self.0;
        let label = script.source().argument();
        let keys = setup.parameters.iter().map(|(name, value)| format!(",{name}={value}"));
        let keys = keys.chain(setup.switched_off.iter().map(|term| format!(",without={term}")));
        let folder = if label.starts_with('-') { "./" } else { "" };
        let mut words = vec![format!("{folder}{label}{}", keys.collect::<String>())];
        words.extend(rules.flags());
        words.extend(["--fen".into(), rules.fen(&question.position)]);
        words.extend(["--for".into(), question.side.to_string()]);
        words.extend(["--ply".into(), question.ply.to_string()].into_iter().filter(|_| *reads_ply));
        words.extend(question.step.map(|_| "--moves".to_owned()));
        format!("plylab eval {}", shell::join(words))
    }
}

fn slow(why: &Fault, script: &Script) -> Diagnostic {
    let cost = "so the script is interpreted, which is 500 to 30,000 times slower";
    Fault::new(why.at, format!("{}, {cost}", why.message)).against(script.source()).into_warning()
}

/// An override, with the type that the script declares for it.
fn typed(script: &Script, name: &str, value: Number) -> Result<(String, Number), Fault> {
    let constant = name.split('.').next().unwrap_or(name);
    let at = script.tree().constant(constant).map_or(rhai::Position::NONE, |constant| constant.at);
    let names: Vec<&str> = script.parameters().iter().map(|p| p.name.as_str()).collect();
    let Some(parameter) = script.parameter(name) else {
        let fault = Fault::new(at, format!("no parameter `{name}`{}", did_you_mean(name, &names)));
        let has_fields = names.iter().any(|known| known.starts_with(&format!("{constant}.")));
        if !names.is_empty() && (at.is_none() || has_fields) {
            return Err(fault.with_help(format!("its parameters are {}", names.join(", "))));
        }
        let help = "a parameter is a number literal that a top-level constant of the main file, \
                    or a field of one, is set to";
        let java_help = "a parameter is a static field that is declared with a number and never \
                         changed, as in `static final int KING = 130;`";
        return Err(fault.with_help(help).with_java_help(java_help));
    };
    let declared = parameter.literal.value;
    let typed = value.typed_as(declared).ok_or_else(|| match declared {
        Number::Int(_) => {
            Fault::new(at, format!("`{name}` is an integer, so it cannot be {value}"))
                .with_help(match parameter.fields.last() {
                    Some(field) => format!("declare it as a float: `{field}: {declared}.0`"),
                    None => format!("declare it as a float: `const {name} = {declared}.0;`"),
                })
                .with_java_help("declare it as a `double`")
        }
        Number::Float(_) => Fault::new(at, format!("`{name}` must be finite, not {value}")),
    })?;
    Ok((name.to_owned(), typed))
}
