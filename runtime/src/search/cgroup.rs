//! The memory that Linux's control groups leave to this process.

use std::fs::read_to_string;
use std::path::Path;

/// What one version of control groups calls things.
struct Version {
    file_system: &'static str,
    /// In `/proc/self/cgroup`; version 2 names none.
    controller: &'static str,
    limit_file: &'static str,
    /// The line of `memory.stat` with the memory that cannot be reclaimed.
    used: &'static str,
}

const VERSIONS: [Version; 2] = [
    Version {
        file_system: "cgroup",
        controller: "memory",
        limit_file: "memory.limit_in_bytes",
        used: "total_rss ",
    },
    Version { file_system: "cgroup2", controller: "", limit_file: "memory.max", used: "anon " },
];

/// The least that is free in the process's own group or any group above it, if one has a limit.
/// `root` is the root of the file system.
pub fn free_memory(root: &Path) -> Option<u64> {
    let groups = read_to_string(root.join("proc/self/cgroup")).ok()?;
    let mounts = read_to_string(root.join("proc/self/mountinfo")).ok()?;
    let free = |version: &Version| {
        let own = groups.lines().find_map(|line| version.group_in(line))?;
        let mounts = mounts.lines().filter_map(|line| version.mount_in(line));
        let free_under = |(top, folder): (&str, &str)| {
            // In a container's namespace, the group may be named from outside what is mounted.
            let below = Path::new(own).strip_prefix(top).unwrap_or(Path::new(""));
            let folder = root.join(folder.trim_start_matches('/'));
            below.ancestors().filter_map(|group| version.free_in(&folder.join(group))).min()
        };
        mounts.filter_map(free_under).min()
    };
    VERSIONS.iter().filter_map(free).min()
}

impl Version {
    fn group_in<'a>(&self, line: &'a str) -> Option<&'a str> {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        controllers.split(',').any(|name| name == self.controller).then_some(group)
    }

    /// The group that is mounted, and the folder where it is.
    fn mount_in<'a>(&self, line: &'a str) -> Option<(&'a str, &'a str)> {
        let (place, kind) = line.split_once(" - ")?;
        let mut paths = place.split(' ').skip(3);
        paths.next().zip(paths.next()).filter(|_| kind.split(' ').next() == Some(self.file_system))
    }

    fn free_in(&self, group: &Path) -> Option<u64> {
        let limit: u64 = read_to_string(group.join(self.limit_file)).ok()?.trim().parse().ok()?;
        let statistics = read_to_string(group.join("memory.stat")).unwrap_or_default();
        let used = statistics.lines().find_map(|line| line.strip_prefix(self.used)?.parse().ok());
        Some(limit.saturating_sub(used.unwrap_or(0)))
    }
}
