//! A search as a tree, as a lecturer draws it.

use plotters::style::text_anchor::HPos;
use plylab_common::text::counted;
use plylab_engine::rules::Rules;
use plylab_engine::search::{Algorithm, Role, SearchSettings, TreeNode, ValueBound};

use super::cards::{CHOSEN, CUT_OFF, Card, CardMaker, Fate, Style, wash};
use super::tidy::Branch;
use super::words;
use crate::chart::figure::{Figure, Point};
use crate::chart::layout::{Marker, PAGE_WIDTH};
use crate::chart::palette::FADED_INK;
use crate::chart::pen::Pen;
use crate::chart::{Caption, Chart};
use crate::labels::short_names;
use crate::viewer::BoardView;

/// The room under the caption, on an upright page as wide as the widest chart.
const PAGE_HEIGHT: f64 = 1.4 * PAGE_WIDTH;
const BETWEEN_ROWS: f64 = 44.0;
const BETWEEN_COLUMNS: f64 = 22.0;
const DASH: f64 = 5.0;

pub struct DrawnSearch<'a> {
    pub rules: &'a Rules,
    /// The heuristic's name.
    pub player: &'a str,
    pub settings: SearchSettings,
    pub uses_endgame_tables: bool,
    pub root: &'a TreeNode,
}

/// Drawn in the richest style that fits a page, or else in the one that needs the least shrinking.
pub fn search_tree(search: &DrawnSearch<'_>) -> Chart {
    let view = BoardView::new(search.rules);
    let styles = [Style::AllBoards, Style::SearchedBoards, Style::RootBoard, Style::Sideways];
    let trees = styles.into_iter().map(|style| search.draw(&view, style));
    let tree = trees.min_by(|a, b| shrinking(a).total_cmp(&shrinking(b))).unwrap_or_default();
    let mut legend = vec![
        (Marker::square(wash(Role::Max)), "MAX to move".into()),
        (Marker::square(wash(Role::Min)), "MIN to move".into()),
        (Marker::square(CHOSEN), "The chosen line".into()),
    ];
    legend.extend((search.cut_moves() > 0).then(|| (Marker::square(CUT_OFF), "Cut off".into())));
    Chart::of_drawing(&search.caption(&view), legend, tree)
}

/// How many times too large for a page a tree is; 1 if it fits.
fn shrinking(tree: &Figure) -> f64 {
    (tree.width() / PAGE_WIDTH).max(tree.height() / PAGE_HEIGHT).max(1.0)
}

impl DrawnSearch<'_> {
    fn prunes(&self) -> bool {
        self.settings.algorithm != Algorithm::Minimax
    }

    fn cut_moves(&self) -> u64 {
        self.root.nodes().iter().map(|node| node.cut_moves().len() as u64).sum()
    }

    fn draw(&self, view: &BoardView, style: Style) -> Figure {
        let maker = CardMaker { rules: self.rules, view, style, shows_windows: self.prunes() };
        let (mut root, is_sideways) =
            (maker.branch(self.root, None, Fate::Chosen), style == Style::Sideways);
        let reaches = root.arrange(if is_sideways { 3.0 } else { 7.0 });
        let mut sheet = Sheet::new(&root, is_sideways);
        let margin = reaches.iter().map(|reach| reach[0]).fold(0.0, f64::min).floor();
        for level in 0..reaches.len() {
            let turn = self.root.position.turn;
            let (role, side) = if level % 2 == 0 { ("MAX", turn) } else { ("MIN", turn.other()) };
            sheet.name_level(level, margin, role, view.side(side).colour);
        }
        sheet.add(root, 0, 0.0);
        sheet.finish()
    }

    fn caption(&self, view: &BoardView) -> Caption {
        let Self { rules, settings, root, .. } = *self;
        let algorithm = if self.prunes() { "Alpha-beta" } else { "Minimax" };
        let (name, depth) = (&short_names(&[self.player])[0], settings.limits.depth.unwrap_or(0));
        let (max, turn) = (view.side(root.position.turn).colour, root.position.turn);
        let (nodes, chosen) = (root.nodes(), &root.moves[root.best.unwrap_or(0)]);
        let cut = match self.cut_moves() {
            0 => String::new(),
            moves => format!(", cut off {}", counted(moves, "move")),
        };
        let mut subtitle = format!(
            "{rules}, from {}. {} is MAX, and every number is from {max}'s point of view. \
             The search entered {}{cut} and chose {}.",
            rules.fen(&root.position),
            words::colour(view, turn),
            counted(nodes.len() as u64, "node"),
            rules.move_text(chosen),
        );
        let width = settings.width.unwrap_or(0) as u64;
        let width = format!("It searches at most {} at a node.", counted(width, "move"));
        let remarks = [
            (
                self.prunes(),
                "α and β are given on entering a node, and after → on leaving it; \
                 its other moves are cut off once α ≥ β.",
            ),
            (
                nodes.iter().any(|node| node.bound() != ValueBound::Exact),
                "≤ and ≥ mark a value that a cutoff left as only a bound.",
            ),
            (
                nodes.iter().any(|node| node.value.is_decided()),
                "W3 is a win, and L4 a loss, that many plies from the root.",
            ),
            (height(root) > depth, "It goes beyond its depth while a capture must be made."),
            (settings.width.is_some(), width.as_str()),
            (self.uses_endgame_tables, "It stops at a position that the endgame tables know."),
            (settings.shuffle && root.moves.len() > 1, "The seed orders the root's moves."),
        ];
        for (_, remark) in remarks.iter().filter(|(applies, _)| *applies) {
            subtitle += &format!(" {remark}");
        }
        Caption { title: format!("{algorithm} to depth {depth}, with {name}"), subtitle }
    }
}

fn height(node: &TreeNode) -> u32 {
    node.children.iter().map(|child| height(child) + 1).max().unwrap_or(0)
}

/// A tree in the making. A place on it is so far along a level, and so far down from the root.
struct Sheet {
    is_sideways: bool,
    /// How far down each level starts, and how far its longest card reaches from there.
    levels: Vec<(f64, f64)>,
    cards: Figure,
    lines: Vec<(Fate, Vec<Point>)>,
}

impl Sheet {
    fn new(root: &Branch<Card>, is_sideways: bool) -> Self {
        let mut sheet =
            Self { is_sideways, levels: Vec::new(), cards: Figure::default(), lines: Vec::new() };
        let mut start = 0.0;
        for cards in root.levels() {
            let length = cards.into_iter().map(|card| sheet.length(card)).fold(0.0, f64::max);
            sheet.levels.push((start, length));
            start += length + sheet.between_levels();
        }
        sheet
    }

    fn between_levels(&self) -> f64 {
        if self.is_sideways { BETWEEN_COLUMNS } else { BETWEEN_ROWS }
    }

    fn length(&self, card: &Card) -> f64 {
        let (right, bottom) = card.figure.bounds.1;
        (if self.is_sideways { right } else { bottom }).ceil()
    }

    fn point(&self, along: f64, down: f64) -> Point {
        if self.is_sideways { (down, along) } else { (along, down) }
    }

    fn name_level(&mut self, level: usize, margin: f64, role: &str, colour: &str) {
        let (start, length) = self.levels[level];
        let (x, y) = match self.is_sideways {
            true => (start + 7.0, margin - 38.0),
            false => (margin - 62.0, start + length / 2.0 - 8.0),
        };
        self.cards.text(role, (x, y), Pen::HEADING, HPos::Left);
        self.cards.text(colour, (x, y + 17.0), Pen::NOTE, HPos::Left);
    }

    fn add(&mut self, Branch { content, children, .. }: Branch<Card>, level: usize, along: f64) {
        let (start, length) = self.levels[level];
        let from = self.point(along, start + self.length(&content) + 4.0);
        let next = start + length + self.between_levels();
        for child in children {
            let (to, fork) = (along + child.offset, next - self.between_levels() / 2.0);
            let mut line = vec![from];
            // Sideways, children lie too far apart for slanting lines.
            if self.is_sideways {
                line.extend([self.point(along, fork), self.point(to, fork)]);
            }
            line.push(self.point(to, next));
            self.lines.push((child.content.fate, line));
            self.add(child, level + 1, to);
        }
        self.cards.place(content.figure, self.point(along, start));
    }

    fn finish(mut self) -> Figure {
        self.lines.sort_by_key(|&(fate, _)| fate);
        let mut figure = Figure::default();
        for (fate, line) in &self.lines {
            for ends in line.windows(2).filter(|ends| ends[0] != ends[1]) {
                match fate {
                    Fate::CutOff => dashes(&mut figure, ends[0], ends[1]),
                    Fate::Searched => figure.line(ends, FADED_INK, 1.0),
                    Fate::Chosen => figure.line(ends, CHOSEN, 3.0),
                }
            }
        }
        figure.place(self.cards, (0.0, 0.0));
        figure
    }
}

fn dashes(figure: &mut Figure, from: Point, to: Point) {
    let (right, down) = (to.0 - from.0, to.1 - from.1);
    // An odd number of steps begins and ends with a dash.
    let steps = (right.hypot(down) / DASH) as u32 | 1;
    let at = |step: u32| {
        let share = f64::from(step) / f64::from(steps);
        (from.0 + share * right, from.1 + share * down)
    };
    (0..steps).step_by(2).for_each(|step| figure.line([at(step), at(step + 1)], CUT_OFF, 1.0));
}
