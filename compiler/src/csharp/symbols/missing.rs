//! What to say of a name that is not found, and whether that is an error or only a trap.

use super::{LIBRARY, NamespaceId, Scope, ScopeKind, Symbols, Ty};
use crate::csharp::MAIN_PROJECT;
use crate::csharp::problem::Problem;
use crate::diagnostic::{Diagnostic, closest};
use crate::syntax::ast::{Ident, Name};

/// The namespaces of .NET of which the library has all that models use, but for [`ABSENT_TYPES`].
const EVERYDAY_NAMESPACES: [&str; 4] = ["System", "System.Collections.Generic", "System.Linq", "System.Text"];

/// Types and keywords that a model may name although mvm lacks them.
const ABSENT_TYPES: &str = "ASCIIEncoding Activator AppContext AppDomain ArraySegment AsyncCallback Buffer \
    CancellationToken CharEnumerator ConsoleColor ConsoleKey DBNull DateOnly DateTimeOffset Decoder Directory \
    Encoder Environment File FileStream FormattableString GC Half Hashtable HttpClient IAsyncDisposable \
    IAsyncEnumerable IAsyncResult IConvertible ICustomFormatter IObservable IObserver IProgress IQueryable Int128 \
    IntPtr Interlocked MarshalByRefObject Memory MemoryStream Monitor OperatingSystem OrderedDictionary Path \
    PlatformID ReadOnlyMemory ReadOnlySpan ReferenceEqualityComparer Rune Span Stream StreamReader StreamWriter \
    StringReader StringWriter Task Thread TimeOnly TimeZone TimeZoneInfo Timer TypeCode UInt128 UIntPtr \
    UTF32Encoding UTF8Encoding UnicodeEncoding Uri UriBuilder UriKind Version WeakReference dynamic nint nuint";

/// The same for exceptions, without that suffix.
const ABSENT_EXCEPTIONS: &str = "AccessViolation Aggregate AppDomainUnloaded BadImageFormat DataMisaligned \
    DllNotFound DuplicateWaitObject EntryPointNotFound FieldAccess InsufficientMemory InvalidProgram \
    InvalidTimeZone MemberAccess MethodAccess MissingField MissingMember MissingMethod NotFiniteNumber \
    OperationCanceled PlatformNotSupported Rank StackOverflow TimeZoneNotFound TypeAccess TypeInitialization \
    TypeLoad UriFormat";

/// Members of .NET's types that are no slips, although the library has one that is spelt nearly alike.
const LOOKALIKE_MEMBERS: &str = "Acos Acosh AggregateBy Asin Asinh Atan Atanh Cosh CurrentUICulture \
    DoubleToUInt64Bits FromBase64String GetByte GetCharCount GetLongLength GetMaxByteCount GetString Intern \
    IsAsciiHexDigitLower IsAsciiHexDigitUpper IsAssignableTo IsReadOnly Log2 MaxLength Microsecond \
    MillisecondsPerDay ReadOnly SecondsPerMinute SetRange SetValueAtIndex Sign Sin SingleToUInt32Bits Sinh Tan Tanh \
    Tau ToHexStringLower ToInt16 ToUInt32 ToUInt64 TotalNanoseconds TryCopyTo TryFormat UInt32BitsToSingle \
    UInt64BitsToDouble UTF7 WriteIf WriteLineIf";

fn is_listed(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|listed| listed == name)
}

impl Symbols<'_> {
    pub(super) fn names_in(&self, id: NamespaceId) -> Vec<Name> {
        let namespace = self.namespace(id);
        let (types, children) = (namespace.types.borrow(), namespace.children.borrow());
        types.keys().chain(children.keys()).map(|&name| name.into()).collect()
    }

    pub(super) fn nested_names(&self, ty: Ty) -> Vec<Name> {
        let headers = self.base_chain(ty).filter_map(|ty| Some(self.header(self.def_of(ty)?)));
        headers.flat_map(|header| header.nested.keys().map(|key| key.0.into()).collect::<Vec<_>>()).collect()
    }

    /// The problem of a simple name that means nothing in `scope`. `offers` are further names in sight.
    pub fn unknown_name(&self, scope: Scope, ident: &Ident, noun: &str, mut offers: Vec<Name>) -> Problem {
        let name = &*ident.name;
        let is_absent = match name.strip_suffix("Exception") {
            Some(stem) => is_listed(ABSENT_EXCEPTIONS, stem),
            None => is_listed(ABSENT_TYPES, name),
        };
        if is_absent && self.home_of(name).is_none() {
            return Problem::unsupported(ident.span, &format!("`{name}`"));
        }
        for data in self.scopes(scope) {
            match (&data.kind, data.parent) {
                (ScopeKind::Namespace(id), _) => offers.extend(self.names_in(*id)),
                (ScopeKind::Type(ty), _) => offers.extend(self.nested_names(*ty)),
                (ScopeKind::Imports(imports), Some(bare)) => {
                    offers.extend(
                        self.imported_namespaces(imports, bare).iter().flat_map(|&id| self.names_in(id)),
                    );
                }
                _ => {}
            }
        }
        if offers.iter().any(|offer| **offer == *name) {
            let message = format!("`{name}` has another number of type arguments");
            return self.missing(scope, ident, message, Vec::new(), false);
        }
        let message = format!("cannot find the {noun} `{name}`");
        match self.home_of(name) {
            Some(home) => self
                .missing(scope, ident, message, Vec::new(), false)
                .with_help(format!("add `using {home};`")),
            None => {
                let may_be_type = name.starts_with(char::is_uppercase)
                    && (self.imports_unknown_code(scope)
                        || (noun != "method" && self.imports_partial_library(scope)));
                self.missing(scope, ident, message, offers, may_be_type)
            }
        }
    }

    /// The problem of a member that `ty` lacks.
    pub fn unknown_member(
        &self,
        scope: Scope,
        ty: Ty,
        ident: &Ident,
        message: String,
        mut offers: Vec<Name>,
        is_invoked: bool,
    ) -> Problem {
        let is_of_dotnet = self.is_of_dotnet(ty) && ident.name.starts_with(char::is_uppercase);
        if is_of_dotnet && is_listed(LOOKALIKE_MEMBERS, &ident.name) {
            offers.clear();
        }
        let may_be_extension = is_invoked && self.imports_unknown_code(scope);
        self.missing(scope, ident, message, offers, is_of_dotnet || may_be_extension)
    }

    /// Whether `ty` is one of .NET's, of which the library may have only some members.
    pub fn is_of_dotnet(&self, ty: Ty) -> bool {
        self.is_from_library(ty)
            && !self.is_param(ty)
            && !self.full_name(ty).starts_with("Microsoft.Modeling.")
    }

    /// What each `using` of a namespace around `scope` names, if there is source for it.
    fn imports_around(&self, scope: Scope) -> Vec<Option<NamespaceId>> {
        let mut named = Vec::new();
        for data in self.scopes(scope) {
            if let (ScopeKind::Imports(imports), Some(bare)) = (&data.kind, data.parent) {
                let usings = self
                    .usings(imports, data.project)
                    .filter(|using| using.alias.is_none() && !using.is_static);
                named.extend(usings.map(|using| self.imported_namespace(bare, using)));
            }
        }
        named
    }

    fn imports_unknown_code(&self, scope: Scope) -> bool {
        self.imports_around(scope).contains(&None)
    }

    /// Whether a `using` names a namespace of .NET of which the library has only a few types.
    fn imports_partial_library(&self, scope: Scope) -> bool {
        let mut imported = self.imports_around(scope).into_iter().flatten().map(|id| self.namespace(id));
        imported
            .any(|it| it.full_name.starts_with("System.") && !EVERYDAY_NAMESPACES.contains(&&*it.full_name))
    }

    /// A namespace that has a type of this name.
    fn home_of(&self, name: &str) -> Option<String> {
        let mut homes = self.namespaces().filter(|home| home.types.borrow().contains_key(name));
        Some(homes.find(|home| home.full_name != "Mvm")?.full_name.clone())
    }

    /// The problem of a name that was not found. It is a misspelling, unless code that mvm has no source
    /// of may declare the name: then the code is valid C# that mvm cannot run.
    pub fn missing(
        &self,
        scope: Scope,
        ident: &Ident,
        message: String,
        offers: Vec<Name>,
        may_exist: bool,
    ) -> Problem {
        let is_capitalized = |name: &str| name.starts_with(char::is_uppercase);
        let alike = offers.iter().filter(|offer| is_capitalized(offer) == is_capitalized(&ident.name));
        let in_another_case = offers.iter().filter(|offer| offer.eq_ignore_ascii_case(&ident.name));
        let suggestion = closest(&ident.name, alike.chain(in_another_case));
        let mut diagnostic = Diagnostic::error(ident.span, message);
        if let Some(suggestion) = &suggestion {
            diagnostic = diagnostic.with_help(format!("did you mean `{suggestion}`?"));
        }
        self.excused(scope, Problem(diagnostic), may_exist && suggestion.is_none())
    }

    /// Turns an error into a trap if `may_be_valid`, or if it lies in a referenced project: that one is
    /// taken to compile on .NET.
    pub fn excused(&self, scope: Scope, problem: Problem, may_be_valid: bool) -> Problem {
        match self.project_of(scope) {
            LIBRARY => problem,
            MAIN_PROJECT if !may_be_valid => problem,
            _ => Problem(problem.0.into_warning())
                .with_help("mvm has a part of the .NET library and reads no binary references; running this code is an error"),
        }
    }
}
