//! How measured organs hang together.

use crownshy_config::MeasuredOrgan;

pub(super) struct Architecture<'a> {
    pub organs: &'a [MeasuredOrgan],
    /// For each organ, those that stand on it.
    pub children: Vec<Vec<usize>>,
    /// Chains of organs that go on from one another, each after the one that bears it. The lower orders come first.
    pub axes: Vec<Vec<usize>>,
    /// For each stem, the number of its node on its shoot.
    pub ranks: Vec<u32>,
}

impl<'a> Architecture<'a> {
    pub fn of(organs: &'a [MeasuredOrgan]) -> Self {
        let mut children = vec![Vec::new(); organs.len()];
        for (index, organ) in organs.iter().enumerate() {
            organ.parent.into_iter().for_each(|parent| children[parent].push(index));
        }
        let next = |index: &usize| children[*index].iter().copied().find(|&child| organs[child].continues);
        let (mut starts, mut axes) = (Vec::from_iter((!organs.is_empty()).then_some(0)), Vec::new());
        let mut ranks = vec![0; organs.len()];
        while let Some(&start) = starts.get(axes.len()) {
            let axis = Vec::from_iter(std::iter::successors(Some(start), next));
            let mut usual_rank = u32::from(start > 0);
            for index in &axis {
                ranks[*index] = organs[*index].rank.unwrap_or(usual_rank).max(usual_rank.saturating_sub(1));
                usual_rank = ranks[*index] + 1;
                let successor = next(index);
                starts.extend(children[*index].iter().filter(|&&child| Some(child) != successor));
            }
            axes.push(axis);
        }
        Self { organs, children, axes, ranks }
    }

    pub fn borne(&self, index: usize) -> impl Iterator<Item = &MeasuredOrgan> {
        self.children[index].iter().map(|&child| &self.organs[child]).filter(|child| !child.continues)
    }

    pub fn bears_a_leaf(&self, index: usize) -> bool {
        self.borne(index).any(|organ| organ.kind.is_foliar() && !organ.is_dead)
    }

    pub fn shoots(&self) -> impl Iterator<Item = &Vec<usize>> {
        self.axes.iter().filter(|axis| self.organs[axis[0]].kind.is_stem())
    }

    /// The longest way from the base to a tip.
    pub fn reach_m(&self) -> f32 {
        let mut reaches_m = Vec::<f32>::with_capacity(self.organs.len());
        for organ in self.organs {
            let own_m = organ.length_m.filter(|_| organ.kind.is_stem()).unwrap_or(0.0);
            reaches_m.push(own_m + organ.parent.map_or(0.0, |parent| reaches_m[parent]));
        }
        reaches_m.into_iter().fold(0.0, f32::max)
    }
}
