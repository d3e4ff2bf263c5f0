//! Cord's switches: their names, types and defaults.

use std::fmt;

use indexmap::IndexMap;

/// A switch's value as it is written, in a script or after `--switch Name=`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SwitchValue {
    None,
    Bool(bool),
    Number(i128),
    Text(String),
}

impl SwitchValue {
    /// Reads a value from a command line, where a text needs no quotes.
    pub fn parse(text: &str) -> Self {
        if let Some(quoted) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            return Self::Text(quoted.to_owned());
        }
        match text.to_ascii_lowercase().as_str() {
            "none" => Self::None,
            "true" => Self::Bool(true),
            "false" => Self::Bool(false),
            _ => text.parse().map_or_else(|_| Self::Text(text.to_owned()), Self::Number),
        }
    }
}

impl fmt::Display for SwitchValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("none"),
            Self::Bool(value) => value.fmt(f),
            Self::Number(value) => value.fmt(f),
            Self::Text(value) => value.fmt(f),
        }
    }
}

impl serde::Serialize for SwitchValue {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::None => serializer.serialize_none(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number(value) => match u64::try_from(*value) {
                Ok(value) => serializer.serialize_u64(value),
                Err(_) => serializer.serialize_i64(*value as i64),
            },
            Self::Text(value) => serializer.serialize_str(value),
        }
    }
}

/// How open parameters become rows of arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expansion {
    Product,
    Pairwise,
    Coverage,
    /// Parameters stay symbolic.
    None,
}

/// A Rust type that a switch or a construct's option can have.
pub(super) trait SwitchType: Sized {
    /// Completes "expects ...".
    fn expected() -> String;
    fn read(value: &SwitchValue) -> Option<Self>;
    fn write(&self) -> SwitchValue;
}

impl SwitchType for bool {
    fn expected() -> String {
        "`true` or `false`".into()
    }

    fn read(value: &SwitchValue) -> Option<Self> {
        match value {
            SwitchValue::Bool(value) => Some(*value),
            SwitchValue::Text(text) => text.to_ascii_lowercase().parse().ok(),
            _ => None,
        }
    }

    fn write(&self) -> SwitchValue {
        SwitchValue::Bool(*self)
    }
}

macro_rules! number_switch {
    ($($ty:ty: $expected:literal),*) => {$(
        impl SwitchType for $ty {
            fn expected() -> String {
                $expected.into()
            }

            fn read(value: &SwitchValue) -> Option<Self> {
                match value {
                    SwitchValue::Number(value) => (*value).try_into().ok(),
                    SwitchValue::Text(text) => text.parse().ok(),
                    _ => None,
                }
            }

            fn write(&self) -> SwitchValue {
                SwitchValue::Number((*self).into())
            }
        }
    )*};
}

number_switch!(u64: "a whole number from 0", i64: "a whole number");

impl SwitchType for String {
    fn expected() -> String {
        "a string".into()
    }

    fn read(value: &SwitchValue) -> Option<Self> {
        match value {
            SwitchValue::Text(text) => Some(text.clone()),
            SwitchValue::None => Some(String::new()),
            _ => None,
        }
    }

    fn write(&self) -> SwitchValue {
        SwitchValue::Text(self.clone())
    }
}

impl<T: SwitchType> SwitchType for Option<T> {
    fn expected() -> String {
        format!("{}, or `none`", T::expected())
    }

    fn read(value: &SwitchValue) -> Option<Self> {
        match value {
            SwitchValue::None => Some(None),
            SwitchValue::Text(text) if text.eq_ignore_ascii_case("none") => Some(None),
            _ => T::read(value).map(Some),
        }
    }

    fn write(&self) -> SwitchValue {
        self.as_ref().map_or(SwitchValue::None, T::write)
    }
}

impl SwitchType for Expansion {
    fn expected() -> String {
        "`Product`, `Pairwise`, `Coverage` or `none`".into()
    }

    fn read(value: &SwitchValue) -> Option<Self> {
        let text = value.to_string();
        [Self::Product, Self::Pairwise, Self::Coverage, Self::None]
            .into_iter()
            .find(|known| known.write().to_string().eq_ignore_ascii_case(&text))
    }

    fn write(&self) -> SwitchValue {
        SwitchValue::Text(format!("{self:?}"))
    }
}

/// Why [`Switches::set`] refused a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrongSwitchType {
    name: &'static str,
    expected: String,
    found: SwitchValue,
}

impl fmt::Display for WrongSwitchType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, expected, found } = self;
        write!(f, "switch `{name}` expects {expected}, not `{found}`")
    }
}

impl std::error::Error for WrongSwitchType {}

macro_rules! switches {
    ($($(#[$doc:meta])* $name:ident => $field:ident: $ty:ty = $default:expr;)*) => {
        /// The switches of one machine. `None` means unbounded or unset; times are milliseconds.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Switches {
            $($(#[$doc])* pub $field: $ty,)*
            /// What was set, by canonical name; unknown switches keep their spelling.
            written: IndexMap<String, SwitchValue>,
        }

        impl Default for Switches {
            fn default() -> Self {
                Self { $($field: $default,)* written: IndexMap::new() }
            }
        }

        impl Switches {
            /// The switches that mvm knows.
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];

            /// Sets a switch, named in any letter case. An unknown one is only recorded.
            pub fn set(&mut self, name: &str, value: SwitchValue) -> Result<(), WrongSwitchType> {
                let name = Self::canonical_name(name).unwrap_or(name);
                let value = match name {
                    $(stringify!($name) => {
                        self.$field = read(stringify!($name), value)?;
                        self.$field.write()
                    })*
                    _ => value,
                };
                self.written.insert(name.to_owned(), value);
                Ok(())
            }

            /// Every known switch with its value, then the unknown ones that were set.
            pub fn iter(&self) -> impl Iterator<Item = (&str, SwitchValue)> {
                let unknown = self.written().filter(|(name, _)| !Self::NAMES.contains(name));
                [$((stringify!($name), self.$field.write())),*]
                    .into_iter()
                    .chain(unknown.map(|(name, value)| (name, value.clone())))
            }
        }
    };
}

fn read<T: SwitchType>(name: &'static str, found: SwitchValue) -> Result<T, WrongSwitchType> {
    T::read(&found).ok_or_else(|| WrongSwitchType { name, expected: T::expected(), found })
}

impl Switches {
    /// The documented spelling of a known switch.
    pub fn canonical_name(name: &str) -> Option<&'static str> {
        Self::NAMES.iter().copied().find(|known| known.eq_ignore_ascii_case(name))
    }

    /// Whether a script or an override set the switch, even to its default.
    pub fn is_set(&self, name: &str) -> bool {
        self.written.keys().any(|written| written.eq_ignore_ascii_case(name))
    }

    /// The switches that a script or an override set.
    pub fn written(&self) -> impl Iterator<Item = (&str, &SwitchValue)> {
        self.written.iter().map(|(name, value)| (name.as_str(), value))
    }
}

switches! {
    StateBound => state_bound: Option<u64> = Some(128);
    StepBound => step_bound: Option<u64> = Some(128);
    PathDepthBound => path_depth_bound: Option<u64> = Some(32);
    StepsPerStateBound => steps_per_state_bound: Option<u64> = Some(1024);
    ExplorationErrorBound => exploration_error_bound: Option<u64> = Some(5);
    ExplorationTimeout => exploration_timeout: Option<u64> = None;
    StopAtError => stop_at_error: bool = false;
    DepthFirst => depth_first: bool = false;
    StackDepth => stack_depth: u64 = 512;
    ConstraintSolverTimeout => constraint_solver_timeout: Option<u64> = Some(30_000);
    DefaultParameterExpansion => default_parameter_expansion: Expansion = Expansion::Product;
    DefaultParameterExpansionLimit => default_parameter_expansion_limit: Option<u64> = Some(10_240);
    KeepOutputParametersUnexpanded => keep_output_parameters_unexpanded: bool = false;
    EnableExplorationCleanup => enable_exploration_cleanup: bool = false;
    RandomSeed => random_seed: i64 = 0;
    ForExploration => for_exploration: bool = true;
    Description => description: String = String::new();
    Group => group: String = String::new();
    RecommendedViews => recommended_views: String = String::new();

    TestEnabled => test_enabled: bool = true;
    ProceedControlTimeout => proceed_control_timeout: u64 = 100;
    QuiescenceTimeout => quiescence_timeout: u64 = 30_000;
    ReRuns => re_runs: u64 = 1;
    LogProbes => log_probes: Option<String> = None;
    TestClassBase => test_class_base: String = "vs".into();
    GeneratedTestPath => generated_test_path: String = "TestSuite".into();
    GeneratedTestNamespace => generated_test_namespace: String = "GeneratedTests".into();
    /// Empty means the machine's name.
    GeneratedTestClass => generated_test_class: String = String::new();
    /// Empty means the machine's name.
    GeneratedTestFile => generated_test_file: String = String::new();
    TestCaseName => test_case_name: Option<String> = None;
    GenerateDynamicTest => generate_dynamic_test: bool = false;
    DynamicTestStrategy => dynamic_test_strategy: String = "RandomCoverageDynamicTraversal".into();
    GenerateEventHandlers => generate_event_handlers: bool = false;
    GenerateStaticTestMethods => generate_static_test_methods: bool = false;
    SuppressGeneratedTestLogging => suppress_generated_test_logging: bool = false;
    /// This and the next five are lists of attributes. Unless set, MSTest's attribute is meant.
    TestClassAttribute => test_class_attribute: Option<String> = None;
    TestMethodAttribute => test_method_attribute: Option<String> = None;
    TestInitializeAttribute => test_initialize_attribute: Option<String> = None;
    TestCleanupAttribute => test_cleanup_attribute: Option<String> = None;
    ClassInitializeAttribute => class_initialize_attribute: Option<String> = None;
    ClassCleanupAttribute => class_cleanup_attribute: Option<String> = None;
    TestAssemblyAttribute => test_assembly_attribute: Option<String> = None;
    TestMethodReturnType => test_method_return_type: Option<String> = None;
    TestPassedReturnValue => test_passed_return_value: Option<String> = None;
    TestFailedReturnValue => test_failed_return_value: Option<String> = None;
    TestFailedExceptionType => test_failed_exception_type: String = "System.Exception".into();

    OnTheFlyMaximumExperimentCount => on_the_fly_maximum_experiment_count: Option<u64> = None;
    OnTheFlyTimeout => on_the_fly_timeout: Option<u64> = None;
    OnTheFlyGracePeriod => on_the_fly_grace_period: Option<u64> = None;
    OnTheFlyMinimumPathDepth => on_the_fly_minimum_path_depth: Option<u64> = None;
    OnTheFlyMinimumRequirementCount => on_the_fly_minimum_requirement_count: Option<u64> = None;
    OnTheFlyRandomAccept => on_the_fly_random_accept: u64 = 50;
    OnTheFlyAllowEndingAtEventStates => on_the_fly_allow_ending_at_event_states: bool = false;
    OnTheFlyReplayStrategy => on_the_fly_replay_strategy: String = "BestEffort".into();
    OnTheFlySaveExperimentTrace => on_the_fly_save_experiment_trace: String = "All".into();
    OnTheFlySaveState => on_the_fly_save_state: bool = false;
    OnTheFlyExperimentInconclusiveException => on_the_fly_experiment_inconclusive_exception: String =
        "Microsoft.VisualStudio.TestTools.UnitTesting.AssertInconclusiveException".into();
}
