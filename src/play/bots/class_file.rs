//! The start of a compiled Java class, which names it and its supertypes. Chapter 4 of the Java
//! Virtual Machine Specification gives the format.

use super::java_source::{JavaType, is_class_name};

const MAGIC: &[u8] = b"\xca\xfe\xba\xbe";
const PUBLIC: usize = 0x0001;
const ABSTRACT: usize = 0x0400;

/// An entry of the constant pool.
enum Constant<'a> {
    Text(&'a [u8]),
    /// With the place of its name.
    Class(usize),
    Other,
}

/// `None` if the bytes are not a class file.
pub fn compiled_type(bytes: &[u8]) -> Option<JavaType> {
    let mut reader = Reader(bytes.strip_prefix(MAGIC)?);
    let _version = reader.take(4)?;
    let pool = reader.constant_pool()?;
    let class_name = |place: usize| {
        let Constant::Class(name) = pool.get(place)? else { return None };
        let Constant::Text(name) = pool.get(*name)? else { return None };
        Some(String::from_utf8_lossy(name).replace('/', ".")).filter(|name| is_class_name(name))
    };
    let (flags, name) = (reader.number()?, class_name(reader.number()?)?);
    let mut supertypes = Vec::from_iter(class_name(reader.number()?));
    for _ in 0..reader.number()? {
        supertypes.push(class_name(reader.number()?)?);
    }
    Some(JavaType {
        // A `$` marks an inner or an anonymous class.
        is_concrete: flags & ABSTRACT == 0 && !name.contains('$'),
        is_public: flags & PUBLIC != 0,
        supertypes: supertypes.into_iter().map(|name| vec![name]).collect(),
        name,
    })
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    /// Two bytes, the high one first.
    fn number(&mut self) -> Option<usize> {
        Some(u16::from_be_bytes(self.take(2)?.try_into().ok()?).into())
    }

    /// Its places count from 1.
    fn constant_pool(&mut self) -> Option<Vec<Constant<'a>>> {
        let (count, mut pool) = (self.number()?, vec![Constant::Other]);
        while pool.len() < count {
            let constant = match self.take(1)?[0] {
                1 => self.number().and_then(|length| self.take(length)).map(Constant::Text),
                7 => self.number().map(Constant::Class),
                8 | 16 | 19 | 20 => self.take(2).map(|_| Constant::Other),
                15 => self.take(3).map(|_| Constant::Other),
                3 | 4 | 9..=12 | 17 | 18 => self.take(4).map(|_| Constant::Other),
                // A long or a double takes two places.
                5 | 6 => {
                    pool.push(Constant::Other);
                    self.take(8).map(|_| Constant::Other)
                }
                _ => None,
            };
            pool.push(constant?);
        }
        Some(pool)
    }
}
