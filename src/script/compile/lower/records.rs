//! Object maps as records: values whose fields are known when compiling, and live in registers.

use api::{Change, Read};

use super::*;

/// A key that is not known may add any of the script's strings as a field, if it has this few.
const MOST_NEW_KEYS: usize = 64;

#[derive(Clone)]
pub enum Key {
    Known(Name),
    /// The word of a string literal.
    Word(Operand),
}

impl Body<'_, '_> {
    pub(super) fn record_literal(
        &mut self,
        fields: &[(Name, Expr)],
        ownership: Ownership,
    ) -> Lowered {
        let field = |(name, expr): &(Name, Expr)| Ok((name.clone(), self.member(expr, ownership)?));
        let record = Value::record(fields.iter().map(field).collect::<Lowered<_>>()?);
        self.check_type(&record.ty)?;
        let bare =
            Value::record(fields.iter().map(|field| (field.0.clone(), Value::unit())).collect());
        self.charge_copy(&bare).map(|()| record)
    }

    pub(super) fn key(&mut self, index: &Value) -> Lowered<Key> {
        if index.ty.may_be(Kind::Text) {
            return Err(self.unsupported("a map's key that is built while the script runs"));
        }
        let word = self.expect(index, Kind::Name).word(0);
        let known = word.constant().filter(|_| index.kind() == Some(Kind::Name));
        Ok(known.map_or(Key::Word(word), |word| Key::Known(self.lowering.names.text(word))))
    }

    fn is_key(&mut self, word: Operand, name: &Name) -> Operand {
        let name = self.name(name).word(0);
        self.op(Op::Equal, &[word, name])
    }

    /// A field, which may be [`Kind::Absent`].
    pub(super) fn look_up_field(&mut self, record: &Value, key: &Key) -> Lowered {
        match key {
            Key::Known(name) => Ok(record.field(name)),
            &Key::Word(word) => record.fields.keys().try_fold(Value::absent(), |other, name| {
                self.check_size()?;
                let is_this = self.is_key(word, name);
                self.either(is_this, |_| Ok(record.field(name)), |_| Ok(other))
            }),
        }
    }

    /// A field as a script reads it: `()` if it is absent.
    pub(super) fn read_field(&mut self, record: &Value, key: &Key) -> Lowered {
        let field = self.look_up_field(record, key)?;
        let present = field.without(Kind::Absent, self.limbs);
        let is_absent = self.is(&field, Kind::Absent);
        self.either(is_absent, |_| Ok(Value::unit()), |_| Ok(present))
    }

    /// `record` with another value for a field. Unless it `may_add` that field, it has it already.
    pub(super) fn with_field(
        &mut self,
        record: &Value,
        key: &Key,
        value: Value,
        may_add: bool,
    ) -> Lowered {
        let mut fields = record.all_fields();
        match key {
            Key::Known(name) => _ = fields.insert(name.clone(), value),
            &Key::Word(word) => {
                if may_add {
                    for name in self.lowering.names.all(MOST_NEW_KEYS) {
                        fields.entry(name).or_insert_with(Value::absent);
                    }
                }
                let mut is_found = Operand::Const((!may_add).into());
                for (name, field) in &mut fields {
                    self.check_size()?;
                    let is_this = self.is_key(word, name);
                    *field = self.either(is_this, |_| Ok(value.clone()), |_| Ok(field.clone()))?;
                    is_found = self.op(Op::Or, &[is_found, is_this]);
                }
                self.code.write(Stmt::Require(is_found));
            }
        }
        if may_add {
            self.charge_items(Operand::Const(crate::compile::heap::FIELD_WEIGHT), &Type::NEVER);
        }
        Ok(Value::record(fields))
    }

    fn has(&mut self, field: &Value) -> Operand {
        let is_absent = self.is(field, Kind::Absent);
        self.not(is_absent)
    }

    pub(super) fn read_record(
        &mut self,
        function: Read,
        record: &Value,
        arguments: &[Value],
    ) -> Lowered {
        Ok(match function {
            Read::Len | Read::IsEmpty => {
                let present: Vec<_> = record.fields.values().map(|field| self.has(field)).collect();
                let count =
                    present.into_iter().fold(FALSE, |sum, one| self.op(Op::Add, &[sum, one]));
                if function == Read::Len {
                    Value::int(count)
                } else {
                    Value::bool(self.op(Op::Equal, &[count, FALSE]))
                }
            }
            Read::Contains => {
                let field =
                    self.key(&arguments[0]).and_then(|key| self.look_up_field(record, &key))?;
                Value::bool(self.has(&field))
            }
            Read::Get => {
                let field =
                    self.key(&arguments[0]).and_then(|key| self.read_field(record, &key))?;
                self.charge_copy(&field).map(|()| field)?
            }
            Read::Keys => self.list_fields(record, |body, name, _| body.name(name))?,
            Read::Values => {
                self.charge_copy(record)?;
                self.list_fields(record, |body, _, field| body.snapshot(field))?
            }
            Read::IndexOf | Read::Extract | Read::Sum => self.fail(),
        })
    }

    /// An array with an item for each field that is present.
    fn list_fields(
        &mut self,
        record: &Value,
        item: fn(&mut Self, &Name, Value) -> Value,
    ) -> Lowered {
        let fields = record.all_fields().into_iter();
        if record.ty.fields().all(|field| !field.1.may_be(Kind::Absent)) {
            let items: Vec<_> = fields.map(|(name, field)| item(self, &name, field)).collect();
            return self.new_array(&items, Ownership::Shared);
        }
        let mut list = self.new_array(&[], Ownership::Fresh)?;
        for (name, field) in fields {
            let (is_present, before) = (self.has(&field), list.clone());
            let add = |body: &mut Self| {
                let added = item(body, &name, field.without(Kind::Absent, body.limbs));
                Ok(body.change_array(Change::Push, list, &[added])?.new)
            };
            list = self.either(is_present, add, |_| Ok(before))?;
        }
        Ok(list)
    }

    /// `record` must be the caller's own.
    pub(super) fn change_record(
        &mut self,
        function: Change,
        record: Value,
        arguments: &[Value],
    ) -> Lowered<Changed> {
        use Change::*;
        let record = record.with_ownership(Ownership::Fresh);
        let (new, result) = match function {
            Set => {
                let (key, value) = (self.key(&arguments[0])?, self.owned(arguments[1].clone()));
                (self.with_field(&record, &key, value, true)?, Value::unit())
            }
            Remove => {
                let key = self.key(&arguments[0])?;
                (
                    self.with_field(&record, &key, Value::absent(), false)?,
                    self.read_field(&record, &key)?,
                )
            }
            Clear => (Value::record(Fields::new()), Value::unit()),
            Push | Pop | Pad | Append | Insert | Shift | Truncate | Reverse | Sort | Dedup => {
                (record, self.fail())
            }
        };
        Ok(Changed::new(new, result))
    }

    /// `a + b`, in which a field of `b` replaces one of `a`.
    pub(super) fn merge(&mut self, a: &Value, b: &Value) -> Lowered {
        let mut fields = a.all_fields();
        for (name, field) in b.all_fields() {
            let (is_absent, present) =
                (self.is(&field, Kind::Absent), field.without(Kind::Absent, self.limbs));
            fields.insert(
                name.clone(),
                self.either(is_absent, |_| Ok(a.field(&name)), |_| Ok(present))?,
            );
        }
        let merged = Value::record(fields);
        self.check_type(&merged.ty).map(|()| merged)
    }

    pub(super) fn records_equal(&mut self, a: &Value, b: &Value) -> Lowered<Operand> {
        a.ty.or(&b.ty).fields().try_fold(TRUE, |so_far, (name, _)| {
            let equal = self.cases(&a.field(name), |body, ours| match ours.kind() {
                // These have no `==` of their own, and as fields they equal nothing.
                Some(Kind::Board | Kind::Grid | Kind::Row | Kind::Step | Kind::Judge) => {
                    Ok(Value::bool(FALSE))
                }
                _ => body.binary("==", &ours, &b.field(name)),
            })?;
            Ok(self.op(Op::And, &[so_far, equal.word(0)]))
        })
    }
}
