//! Which nodes of any directed graph lead to a goal.

/// For each of `count` nodes, whether it is a goal or has a way to one. Nodes are best numbered
/// breadth first.
pub(crate) fn leading_to<I: Iterator<Item = usize>>(
    count: usize,
    targets: impl Fn(usize) -> I,
    is_goal: impl Fn(usize) -> bool,
) -> Vec<bool> {
    // Most edges lead to later nodes, so one sweep from the end settles most nodes.
    let mut leads: Vec<bool> = (0..count).map(is_goal).collect();
    let mut unsettled = Vec::new();
    for node in (0..count).rev() {
        leads[node] = leads[node] || targets(node).any(|target| leads[target]);
        unsettled.extend((!leads[node]).then_some(node as u32));
    }
    // The rest are reached backwards, along the edges that start at them.
    let mut starts = vec![0_usize; if unsettled.is_empty() { 0 } else { count + 2 }];
    let edges =
        || unsettled.iter().flat_map(|&node| targets(node as usize).map(move |target| (node, target)));
    edges().for_each(|(_, target)| starts[target + 2] += 1);
    (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
    let mut sources = vec![0; starts.last().copied().unwrap_or(0)];
    for (node, target) in edges() {
        sources[starts[target + 1]] = node;
        starts[target + 1] += 1;
    }
    let has_sources = |&node: &usize| leads[node] && starts[node] < starts[node + 1];
    let mut open: Vec<usize> = (0..starts.len().saturating_sub(2)).filter(has_sources).collect();
    while let Some(node) = open.pop() {
        for &source in &sources[starts[node]..starts[node + 1]] {
            open.extend((!std::mem::replace(&mut leads[source as usize], true)).then_some(source as usize));
        }
    }
    leads
}
