//! The memory that control groups leave, read from a copy of the files that Linux has for them.

#[path = "../../../runtime/src/search/cgroup.rs"]
mod cgroup;

use mvm_tests::Folder;

fn free(groups: &str, mount: &str, files: &[(&str, &str)]) -> Option<u64> {
    let folder = Folder::with(files);
    folder.write("proc/self/cgroup", groups);
    folder.write("proc/self/mountinfo", format!("20 1 8:1 / / rw - ext4 /dev/a rw\n30 20 0:9 {mount}\n"));
    cgroup::free_memory(folder.path())
}

#[test]
fn the_tightest_group_above_the_process_counts() {
    let files = [
        ("cg/user/memory.max", "1000\n"),
        ("cg/user/memory.stat", "anon_thp 1\nanon 700\nfile 200\n"),
        ("cg/user/job/memory.max", "500\n"),
        ("cg/user/job/step/memory.max", "max\n"),
        ("cg/other/memory.max", "10\n"),
    ];
    let mount = "/ /cg rw shared:4 - cgroup2 cgroup2 rw";
    assert_eq!(free("0::/user/job/step\n", mount, &files), Some(300));
    assert_eq!(free("0::/\n", mount, &files), None);
}

#[test]
fn a_container_sees_only_its_part_of_version_1() {
    let files = [
        ("cg/memory.limit_in_bytes", "9000\n"),
        ("cg/job/memory.limit_in_bytes", "800\n"),
        ("cg/job/memory.stat", "rss 1\ntotal_rss 50\n"),
    ];
    let groups = "5:cpu,cpuacct:/\n4:memory:/box/job\n";
    assert_eq!(free(groups, "/box /cg rw - cgroup cgroup rw,memory", &files), Some(750));
}
