//! Links C# without a machine: an expression, or static methods by name.

use mvm_vm::{FuncId, Program, TypeId};

use super::Workspace;
use crate::cord::ends_with_name;
use crate::csharp::{Compiler, Member, MemberClass, Sources, Ty};
use crate::diagnostic::{Diagnostic, Report};
use crate::source::SourceMap;
use crate::syntax::ast::{Code, Modifiers, Parsed, Passing};
use crate::syntax::parse_expression;

pub struct LinkedExpression {
    pub program: Program,
    /// Takes nothing, and returns the text that `Console.WriteLine` prints for the value.
    pub function: FuncId,
    pub report: Report,
}

pub struct LinkedFunctions {
    pub program: Program,
    pub functions: Vec<LinkedFunction>,
    pub report: Report,
}

#[derive(Clone, Debug)]
pub struct LinkedFunction {
    /// `Namespace.Class.Method`.
    pub name: String,
    pub id: FuncId,
    pub parameters: Vec<LinkedParameter>,
    /// `None` for `void`.
    pub result: Option<TypeId>,
}

#[derive(Clone, Copy, Debug)]
pub struct LinkedParameter {
    pub ty: TypeId,
    /// It is `ref` or `out`, and so takes an address.
    pub is_variable: bool,
}

impl Workspace {
    /// Compiles an expression, which sees every namespace of the main project.
    pub fn link_expression(&self, text: &str) -> Result<LinkedExpression, Report> {
        let mut sources = self.sources().clone();
        let file = sources.add("<expression>", text.trim_end().trim_end_matches(';').to_owned());
        self.units.compile(|mut compiler| {
            let Parsed { code, errors } =
                parse_expression(&sources, sources.whole(file), self.units.max_nesting());
            let (Code::Expr(expression), true) = (&code, errors.is_empty()) else {
                return Err(Report::new(sources, errors));
            };
            let function = compiler.printer(compiler.eval_scope(), expression);
            let (program, function, report) = finish(compiler, function, sources)?;
            Ok(LinkedExpression { program, function, report })
        })
    }

    /// Compiles the static methods whose full names end in `names`, with all their overloads.
    /// No names means every static method of the main project.
    pub fn link_functions(&self, names: &[&str]) -> Result<LinkedFunctions, Report> {
        self.units.compile(|mut compiler| {
            let projects = if names.is_empty() { 1 } else { self.units.projects() };
            let methods =
                Vec::from_iter((0..projects).flat_map(|project| static_methods(&compiler, project)));
            let functions = chosen(&methods, names).and_then(|chosen| {
                chosen.into_iter().map(|(name, member)| linked(&mut compiler, name, *member)).collect()
            });
            let (program, functions, report) = finish(compiler, functions, self.sources().clone())?;
            Ok(LinkedFunctions { program, functions, report })
        })
    }
}

fn static_methods(compiler: &Compiler<'_>, project: u32) -> Vec<(String, Member)> {
    let mut methods = Vec::new();
    for ty in compiler.types_in(project) {
        let owner = compiler.type_info(ty).full_name;
        for member in compiler.members(ty) {
            let info = compiler.member_info(member);
            let has_code = !info.modifiers.has(Modifiers::EXTERN | Modifiers::ABSTRACT) && !info.is_generic;
            if matches!(info.class, MemberClass::Method) && info.modifiers.has(Modifiers::STATIC) && has_code
            {
                methods.push((format!("{owner}.{}", info.name), member));
            }
        }
    }
    methods
}

fn chosen<'a>(
    methods: &'a [(String, Member)],
    names: &[&str],
) -> Result<Vec<&'a (String, Member)>, Diagnostic> {
    let is_named = |full: &str| names.is_empty() || names.iter().any(|name| ends_with_name(full, name));
    let Some(name) = names.iter().find(|name| !methods.iter().any(|(full, _)| ends_with_name(full, name)))
    else {
        return Ok(methods.iter().filter(|(full, _)| is_named(full)).collect());
    };
    let endings = methods
        .iter()
        .flat_map(|(full, _)| full.match_indices('.').map(|(at, _)| &full[at + 1..]).chain([full.as_str()]));
    Err(Diagnostic::unlocated(format!("there is no static method `{name}`")).suggesting(name, endings))
}

fn linked(compiler: &mut Compiler<'_>, name: &str, member: Member) -> Result<LinkedFunction, Diagnostic> {
    let signature = compiler.signature(member)?;
    Ok(LinkedFunction {
        name: name.to_owned(),
        id: compiler.func_id(member),
        parameters: signature
            .params
            .iter()
            .map(|parameter| LinkedParameter {
                ty: compiler.type_id(parameter.ty),
                is_variable: matches!(parameter.passing, Passing::Ref | Passing::Out),
            })
            .collect(),
        result: (signature.returns != Ty::VOID).then(|| compiler.type_id(signature.returns)),
    })
}

fn finish<T>(
    compiler: Compiler<'_>,
    roots: Result<T, Diagnostic>,
    sources: SourceMap,
) -> Result<(Program, T, Report), Report> {
    match (compiler.finish(), roots) {
        ((Some(program), warnings), Ok(roots)) => Ok((program, roots, Report::new(sources, warnings))),
        ((_, diagnostics), roots) => Err(Report::new(sources, diagnostics.into_iter().chain(roots.err()))),
    }
}
