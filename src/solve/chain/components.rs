//! The strongly connected components of a graph (Tarjan, 1972).

const UNSEEN: u32 = 0;
const DONE: u32 = u32::MAX;

/// Each node's component. No edge leads to a component with a lower number.
pub fn components<I: Iterator<Item = u32>>(nodes: usize, ahead: impl Fn(usize) -> I) -> Vec<u32> {
    let (mut component, mut found) = (vec![0; nodes], 0);
    each_component(nodes, (0..nodes).rev(), ahead, |members| {
        members.iter().for_each(|&member| component[member as usize] = found);
        found += 1;
    });
    component.iter().map(|component| found - 1 - component).collect()
}

/// Visits the components that can be reached from some roots, each after all that it leads to.
pub fn each_component<I: Iterator<Item = u32>>(
    nodes: usize,
    roots: impl IntoIterator<Item = usize>,
    ahead: impl Fn(usize) -> I,
    mut visit: impl FnMut(&[u32]),
) {
    // A node that is still open has its place among those, counting from 1.
    let (mut places, mut open, mut path) = (vec![UNSEEN; nodes], Vec::new(), Vec::new());
    for root in roots {
        let mut entering = (places[root] == UNSEEN).then_some(root as u32);
        loop {
            if let Some(node) = entering {
                open.push(node);
                let place = open.len() as u32;
                places[node as usize] = place;
                path.push((place, place, ahead(node as usize)));
            }
            let Some((place, lowest, onward)) = path.last_mut() else { break };
            entering = onward.find(|&next| {
                let theirs = places[next as usize];
                *lowest = if theirs == UNSEEN { *lowest } else { theirs.min(*lowest) };
                theirs == UNSEEN
            });
            if entering.is_some() {
                continue;
            }
            let (place, lowest) = (*place, *lowest);
            path.pop();
            if lowest == place {
                let members = &open[place as usize - 1..];
                members.iter().for_each(|&member| places[member as usize] = DONE);
                visit(members);
                open.truncate(place as usize - 1);
            } else if let Some(parent) = path.last_mut() {
                parent.1 = parent.1.min(lowest);
            }
        }
    }
}
