//! Spaces a tree as Reingold and Tilford do: each subtree goes as near to its neighbour as any of
//! their levels allows, and a parent goes midway between its first and last child.

/// How much further apart cousins are than siblings.
const COUSINS_APART: f64 = 1.8;

pub struct Branch<T> {
    pub content: T,
    /// How far its content reaches to either side of its own place. The first is negative.
    pub reach: [f64; 2],
    /// Its place along its level, from its parent's.
    pub offset: f64,
    pub children: Vec<Branch<T>>,
}

impl<T> Branch<T> {
    /// Sets every offset below it, and returns how far each level of its tree then reaches.
    pub fn arrange(&mut self, gap: f64) -> Vec<[f64; 2]> {
        let mut below: Vec<[f64; 2]> = Vec::new();
        for child in &mut self.children {
            let levels = child.arrange(gap);
            let gaps = [gap].into_iter().chain(std::iter::repeat(gap * COUSINS_APART));
            let needed = below.iter().zip(&levels).zip(gaps).map(|((a, b), gap)| a[1] + gap - b[0]);
            child.offset = needed.fold(0.0, f64::max).ceil();
            for (level, reach) in levels.into_iter().enumerate() {
                let [start, end] = reach.map(|edge| edge + child.offset);
                match below.get_mut(level) {
                    Some(so_far) => so_far[1] = end,
                    None => below.push([start, end]),
                }
            }
        }
        let middle = self.children.last().map_or(0.0, |last| (last.offset / 2.0).round());
        self.children.iter_mut().for_each(|child| child.offset -= middle);
        let centred = below.into_iter().map(|reach| reach.map(|edge| edge - middle));
        [self.reach].into_iter().chain(centred).collect()
    }

    /// The contents at each level, from its own down.
    pub fn levels(&self) -> Vec<Vec<&T>> {
        let (mut levels, mut row) = (Vec::new(), vec![self]);
        while !row.is_empty() {
            levels.push(row.iter().map(|branch| &branch.content).collect());
            row = row.into_iter().flat_map(|branch| &branch.children).collect();
        }
        levels
    }
}
