//! The strongly connected components of a graph (Tarjan, 1972).

use super::graph::Edge;

const UNSEEN: u32 = u32::MAX;

/// Each node's component, counting only the edges that pass `test`. No such edge leads to a
/// component with a lower number.
pub fn components<'g>(
    nodes: usize,
    edges: impl Fn(usize) -> &'g [Edge],
    test: impl Fn(&Edge) -> bool,
) -> Vec<u32> {
    let (mut component, mut order, mut lowest) = (vec![UNSEEN; nodes], vec![UNSEEN; nodes], vec![0; nodes]);
    let (mut open, mut path, mut seen, mut found) = (Vec::new(), Vec::new(), 0, 0);
    for root in (0..nodes).rev() {
        let mut entering = (order[root] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = entering.take() {
                (order[node], lowest[node], seen) = (seen, seen, seen + 1);
                open.push(node);
                path.push((node, edges(node).iter()));
            }
            let Some((node, ahead)) = path.last_mut() else { break };
            let node = *node;
            for next in ahead.filter(|edge| test(edge)).map(|edge| edge.to as usize) {
                if order[next] == UNSEEN {
                    entering = Some(next);
                    break;
                } else if component[next] == UNSEEN {
                    lowest[node] = lowest[node].min(order[next]);
                }
            }
            if entering.is_some() {
                continue;
            }
            path.pop();
            if let Some(&(parent, _)) = path.last() {
                lowest[parent] = lowest[parent].min(lowest[node]);
            }
            if lowest[node] == order[node] {
                while let Some(member) = open.pop_if(|member| order[*member] >= order[node]) {
                    component[member] = found;
                }
                found += 1;
            }
        }
    }
    component.iter().map(|component| found - 1 - component).collect()
}
