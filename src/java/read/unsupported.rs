//! The features of Java that cannot be translated, and what to write in their place.

#[derive(Clone, Copy)]
pub enum Unsupported {
    Lambda,
    MethodReference,
    AnonymousClass,
    InstanceOf,
    Inheritance,
    Interface,
    TypeParameter,
    Reflection,
    Synchronized,
    Resource,
    HexadecimalFloat,
    StoredException,
    ChangingColour,
    ChangingBoard,
    NewBoard,
    MixedNullPolicies,
    LoopOverSet,
    Other,
}

impl Unsupported {
    /// From tree-sitter's name for a kind of syntax.
    pub fn of_syntax(kind: &str) -> Self {
        match kind {
            "lambda_expression" => Self::Lambda,
            "method_reference" => Self::MethodReference,
            "instanceof_expression" => Self::InstanceOf,
            "superclass" => Self::Inheritance,
            "type_parameters" => Self::TypeParameter,
            "class_literal" => Self::Reflection,
            "synchronized_statement" => Self::Synchronized,
            "try_with_resources_statement" => Self::Resource,
            "hex_floating_point_literal" => Self::HexadecimalFloat,
            _ => Self::Other,
        }
    }

    /// How a message names it, and what to write instead.
    pub fn name_and_advice(self) -> (&'static str, &'static str) {
        match self {
            Self::Lambda => ("a lambda", "write a loop, or a method"),
            Self::MethodReference => ("a method reference", "write a loop that calls the method"),
            Self::AnonymousClass => ("an anonymous class", "write a loop, or a method"),
            Self::InstanceOf => ("`instanceof`", "keep the kind of an object in a field"),
            Self::Inheritance => {
                ("inheritance", "use one class, with a field that says which kind it is")
            }
            Self::Interface => {
                ("an interface or abstract class", "use one class, and `switch` on a field")
            }
            Self::TypeParameter => ("a type parameter", "name the type itself"),
            Self::Reflection => ("reflection", "call the method or read the field directly"),
            Self::Synchronized => ("`synchronized`", "leave it out: each call has its own fields"),
            Self::Resource => ("opening a resource", "use `Judge.updateLog` for output"),
            Self::HexadecimalFloat => ("a hexadecimal float", "write it in decimal"),
            Self::StoredException => {
                ("keeping an exception", "write `throw new …(…)`, or throw the one just caught")
            }
            Self::ChangingColour => {
                ("changing `_color`", "copy `getColor()` to a variable, and change that")
            }
            Self::ChangingBoard => (
                "changing the board",
                "to compare, write `==`; to try a move, copy the board to an `int[][]`",
            ),
            Self::NewBoard => ("making a board or a piece", "copy what you need to an `int[][]`"),
            Self::MixedNullPolicies => (
                "giving a possible null to collections that differ in whether they take it",
                "use one class of collection here: `ArrayDeque` and `List.of` throw, and the \
                 others do not",
            ),
            Self::LoopOverSet => {
                ("a loop over a set", "Java does not fix its order, so use an `ArrayList`")
            }
            Self::Other => ("this kind of Java", ""),
        }
    }
}
