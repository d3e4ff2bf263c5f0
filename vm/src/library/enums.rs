//! The names and values of enums. Each native takes the enum's type first.

use super::array_type;
use crate::native::{Exception, FromModel, IntoModel, typed};
use crate::{Context, Native, Natives, Program, Scalar, Stop, TypeId, TypeKind, Word};

pub fn install(natives: &mut Natives) {
    natives.add(
        "enum.format",
        on_enum(|of, (word, format): (_, Option<String>)| of.format(word, format.as_deref())),
    );
    natives.add("enum.name", on_enum(|of, word| of.name(word).map(String::from)));
    natives.add(
        "enum.names",
        on_enum(|of, ()| Vec::from_iter(of.sorted().iter().map(|member| member.0.clone()))),
    );
    natives.add("enum.parse", on_enum(|of, (text, ignore_case): (String, _)| of.parse(&text, ignore_case)));
    natives.add(
        "enum.try_parse",
        on_enum(|of, (text, ignore_case): (Option<String>, _)| of.parse(&text?, ignore_case).ok()),
    );
    natives.add("enum.values", typed(values));
    natives.add("enum.box", typed(boxed));
    natives.add(
        "enum.accepts",
        typed(|cx, (ty, value): (TypeId, TypeId)| {
            let given = &cx.program().ty(value).kind;
            Ok(Enum::of(cx.program(), ty)
                .map(|of| ty == value || *given == TypeKind::Primitive(of.underlying)))
        }),
    );
}

fn on_enum<Args: FromModel, R: IntoModel>(
    body: impl Fn(Enum<'_>, Args) -> R + Send + Sync + 'static,
) -> Native {
    typed(move |cx, (ty, args)| Ok(Enum::of(cx.program(), ty).map(|of| body(of, args))))
}

/// Null if the program has no array of the enum.
fn values(cx: &mut Context, ty: TypeId) -> Result<Word, Stop> {
    let words =
        Enum::of(cx.program(), ty).map(|of| Vec::from_iter(of.sorted().iter().map(|member| member.1)));
    let words = words.map_err(|error| error.raise(cx))?;
    let Ok(array) = array_type(cx.program(), |element| element == ty) else {
        return Ok(0);
    };
    words.iter().try_for_each(|&word| cx.plain(word).map(drop))?;
    let array = cx.new_array(array, words.len())?;
    cx.elements_mut(array).copy_from_slice(&words);
    Ok(array.word())
}

fn boxed(cx: &mut Context, (ty, word): (TypeId, Word)) -> Result<Word, Stop> {
    let word = Enum::of(cx.program(), ty).map(|of| of.underlying.wrap(word));
    let word = word.map_err(|error| error.raise(cx))?;
    let object = cx.new_object(ty)?;
    object.set_field(0, word);
    Ok(object.word())
}

struct Enum<'a> {
    underlying: Scalar,
    flags: bool,
    members: &'a [(String, Word)],
}

impl<'a> Enum<'a> {
    fn of(program: &'a Program, ty: TypeId) -> Result<Enum<'a>, Exception> {
        match program.ty(ty).kind {
            TypeKind::Enum { underlying, flags, ref members } => Ok(Enum { underlying, flags, members }),
            _ => Err(Exception::argument("Type provided must be an Enum. (Parameter 'enumType')")),
        }
    }

    /// By unsigned value, as .NET lists them.
    fn sorted(&self) -> Vec<&'a (String, Word)> {
        let mut members: Vec<_> = self.members.iter().collect();
        members.sort_by_key(|member| member.1);
        members
    }

    fn name(&self, word: Word) -> Option<&'a str> {
        let member = self.members.iter().find(|member| member.1 == word);
        member.map(|member| member.0.as_str())
    }

    fn flag_names(&self, word: Word) -> Option<String> {
        let (mut rest, mut names) = (word, Vec::new());
        for (name, bits) in self.sorted().into_iter().rev() {
            if *bits != 0 && rest & bits == *bits {
                rest &= !bits;
                names.push(name.as_str());
            }
        }
        names.reverse();
        (rest == 0 && word != 0).then(|| names.join(", "))
    }

    fn format(&self, word: Word, format: Option<&str>) -> Result<String, Exception> {
        let number = || self.underlying.integer(word).to_string();
        let as_flags = match format.unwrap_or_default() {
            "" | "G" | "g" => self.flags,
            "F" | "f" => true,
            "D" | "d" => return Ok(number()),
            "X" | "x" => {
                return Ok(format!("{word:016X}").split_off(16 - self.underlying.bits() as usize / 4));
            }
            _ => {
                return Err(Exception::format("Format string can be only \"G\", \"X\", \"F\" or \"D\"."));
            }
        };
        let name = self.name(word).map(String::from);
        Ok(name.or_else(|| as_flags.then(|| self.flag_names(word))?).unwrap_or_else(number))
    }

    fn parse(&self, text: &str, ignore_case: bool) -> Result<Word, Exception> {
        if let Ok(number) = text.trim().parse::<i128>() {
            return super::number::fit(Some(number), self.underlying);
        }
        text.split(',').map(str::trim).try_fold(0, |word, part| {
            let matches =
                |name: &str| name == part || (ignore_case && name.to_uppercase() == part.to_uppercase());
            match self.members.iter().find(|member| matches(&member.0)) {
                Some(member) => Ok(word | member.1),
                None => Err(Exception::argument(format!("Requested value '{text}' was not found."))),
            }
        })
    }
}
