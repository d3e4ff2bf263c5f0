//! Target frameworks such as `net8.0-windows`: which can use which, and their `#if` symbols.

use std::fmt;

use super::text::entries;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version([u32; 4]);

impl Version {
    /// Reads `4.7.2`, `v4.8` or `8.0.1-preview`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut version = [0; 4];
        let numbers = text.trim().trim_start_matches(['v', 'V']).split(['-', '+']).next()?;
        for (at, number) in numbers.split('.').enumerate() {
            *version.get_mut(at)? = number.parse().ok()?;
        }
        Some(Self(version))
    }

    const fn new(major: u32, minor: u32) -> Self {
        Self([major, minor, 0, 0])
    }
}

/// With at least two numbers.
impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.0.iter().rposition(|&number| number != 0).map_or(2, |last| (last + 1).max(2));
        f.write_str(&self.0.map(|number| number.to_string())[..count].join("."))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Family {
    /// .NET Core, and .NET since version 5.
    Core,
    Standard,
    Classic,
}

const FIRST_UNIFIED: Version = Version::new(5, 0);

#[derive(Clone, Debug)]
pub struct Framework {
    family: Family,
    pub version: Version,
    /// What follows the dash, such as `windows10.0`.
    suffix: String,
}

impl Framework {
    pub fn parse(moniker: &str) -> Option<Self> {
        let moniker = moniker.trim().to_ascii_lowercase();
        let (name, suffix) = moniker.split_once('-').unwrap_or((&moniker, ""));
        let (name, number) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        let version = match number.contains('.') {
            true => Version::parse(number)?,
            false => Version::parse(&number.chars().map(String::from).collect::<Vec<_>>().join("."))?,
        };
        let family = match name {
            "netstandard" => Family::Standard,
            "net" if version < FIRST_UNIFIED => Family::Classic,
            "net" | "netcoreapp" => Family::Core,
            _ => return None,
        };
        Some(Self { family, version, suffix: suffix.to_owned() })
    }

    pub fn identifier(&self) -> &'static str {
        match self.family {
            Family::Core => ".NETCoreApp",
            Family::Standard => ".NETStandard",
            Family::Classic => ".NETFramework",
        }
    }

    /// The operating system, without its version.
    pub fn platform(&self) -> &str {
        let name = self.suffix.trim_end_matches(|c: char| !c.is_alphabetic());
        if self.family == Family::Core { name } else { "" }
    }

    /// Whether a project for this framework can reference one for `other`.
    pub fn can_use(&self, other: &Self) -> bool {
        let highest = match (self.family, other.family) {
            (own, theirs) if own == theirs => self.version,
            (Family::Core, Family::Standard) => match self.version.0 {
                [1, ..] => Version::new(1, 6),
                [2, ..] => Version::new(2, 0),
                _ => Version::new(2, 1),
            },
            (Family::Classic, Family::Standard) => match self.version.0 {
                [4, 5, 0, _] => Version::new(1, 1),
                [4, 5, ..] => Version::new(1, 2),
                [4, 6, 0, _] => Version::new(1, 3),
                [4, ..] if self.version > Version::new(4, 6) => Version::new(2, 0),
                _ => return false,
            },
            _ => return false,
        };
        other.version <= highest && ["", self.platform()].contains(&other.platform())
    }

    pub fn symbols(&self) -> Vec<String> {
        let releases = match self.family {
            Family::Core => "1.0 1.1 2.0 2.1 2.2 3.0 3.1",
            Family::Standard => "1.0 1.1 1.2 1.3 1.4 1.5 1.6 2.0 2.1",
            Family::Classic => "2.0 3.0 3.5 4.0 4.5 4.5.1 4.5.2 4.6 4.6.1 4.6.2 4.7 4.7.1 4.7.2 4.8 4.8.1",
        };
        let family = self.identifier()[1..].to_ascii_uppercase();
        let symbol = |version: Version| match self.family {
            Family::Classic => format!("NET{version}").replace('.', ""),
            Family::Core if version >= FIRST_UNIFIED => format!("NET{version}").replace('.', "_"),
            _ => format!("{family}{version}").replace('.', "_"),
        };
        let yearly = (5..=self.version.0[0].min(99)).map(|major| Version::new(major, 0));
        let reached =
            releases.split(' ').filter_map(Version::parse).chain(yearly).filter(|&it| it <= self.version);
        let mut symbols = Vec::from_iter(reached.map(|version| symbol(version) + "_OR_GREATER"));
        symbols.extend([symbol(self.version), family]);
        if self.version >= FIRST_UNIFIED {
            symbols.push("NET".into());
            symbols.extend(self.platform_symbols());
        }
        symbols
    }

    fn platform_symbols(&self) -> Vec<String> {
        const WINDOWS_RELEASES: &str = "7.0 8.0 10.0.17763.0 10.0.18362.0 10.0.19041.0 10.0.20348.0 10.0.22000.0 10.0.22621.0 10.0.26100.0";

        let (platform, written) = self.suffix.split_at(self.platform().len());
        let (releases, written) = match (platform, written) {
            ("", _) => return Vec::new(),
            ("windows", "") => (WINDOWS_RELEASES, "7.0"),
            ("windows", _) => (WINDOWS_RELEASES, written),
            _ => (written, written),
        };
        let symbol = |version: &str| format!("{platform}{version}").to_ascii_uppercase().replace('.', "_");
        let reached = releases.split_whitespace().filter(|it| Version::parse(it) <= Version::parse(written));
        reached.map(|version| symbol(version) + "_OR_GREATER").chain([symbol(""), symbol(written)]).collect()
    }
}

/// The framework of a list that suits `consumer` best, or else the first.
pub fn choose<'a>(list: &'a str, consumer: Option<&Framework>) -> Option<&'a str> {
    let usable = entries(list).filter_map(|moniker| {
        let (consumer, offer) = (consumer?, Framework::parse(moniker)?);
        let nearness = (offer.family == consumer.family, offer.version, !offer.platform().is_empty());
        consumer.can_use(&offer).then_some((nearness, moniker))
    });
    usable.max().map(|(_, moniker)| moniker).or(entries(list).next())
}
