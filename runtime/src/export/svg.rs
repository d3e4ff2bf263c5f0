//! A drawing as SVG. This is the only module that knows the layout library.

use std::io::{self, Write};

use ahash::RandomState;
use graphlay::options::{Effort, PortCentring};
use graphlay::{Direction, GraphBuilder, LayoutOptions, Point, Size};
use indexmap::{IndexMap, IndexSet};

use super::picture::{Arrow, Look, Picture};
use super::xml::Escaped;
use crate::graph::{Graph, StateId};

/// Layout takes more than linear time, and nobody reads a larger picture.
const MOST_STATES: usize = 300;
const MOST_LINKS: usize = 600;
const MOST_LINES: usize = 6;
const MOST_CHARACTERS: usize = 70;

const CHARACTER_WIDTH: f64 = 6.7;
const LINE_HEIGHT: f64 = 14.0;
const MARGIN: f64 = 36.0;

const STYLE: &str = "<style>text{font:11px monospace;fill:#0f172a;text-anchor:middle;\
    dominant-baseline:central;white-space:pre}path{fill:none;stroke:#64748b;stroke-width:1.2}\
    .tip{marker-end:url(#tip)}.seen{stroke-dasharray:5 3}</style>\n<marker id=\"tip\" viewBox=\"0 0 10 10\" refX=\"10\" refY=\"5\" \
    markerWidth=\"7\" markerHeight=\"7\" orient=\"auto\"><polygon points=\"0,0 10,5 0,10\" \
    fill=\"#64748b\"/></marker>";

/// The part of a graph that is drawn: the states nearest to the initial ones.
#[derive(Default)]
struct Part {
    states: IndexSet<StateId, RandomState>,
    /// The arrows between each two of `states`.
    links: IndexMap<(usize, usize), Vec<Arrow>, RandomState>,
    /// Those of `states` that have arrows which are not drawn.
    cut: IndexSet<usize, RandomState>,
}

impl Part {
    fn of(picture: &Picture) -> Self {
        let mut part = Self::default();
        let mut initial = picture.0.initial().iter();
        for source in 0..MOST_STATES {
            while source == part.states.len()
                && let Some(&state) = initial.next()
            {
                part.states.insert(state);
            }
            let Some(&state) = part.states.get_index(source) else {
                break;
            };
            for arrow in picture.arrows(state) {
                let target = part.states.get_index_of(&arrow.target);
                let link = (source, target.unwrap_or(part.states.len()));
                let has_room = part.links.len() < MOST_LINKS && link.1 < MOST_STATES;
                if has_room || part.links.contains_key(&link) {
                    part.states.insert(arrow.target);
                    part.links.entry(link).or_default().push(arrow);
                } else {
                    part.cut.insert(source);
                }
            }
        }
        part
    }

    fn caption(&self, position: usize) -> String {
        let more = if self.cut.contains(&position) { " …" } else { "" };
        format!("S{}{more}", self.states[position])
    }
}

pub(super) fn write(graph: &Graph, out: &mut impl Write) -> io::Result<()> {
    let picture = Picture(graph);
    let part = Part::of(&picture);
    let mut builder = GraphBuilder::new();
    let size = |position| Size::new(width(&part.caption(position)) + 36.0, 34.0);
    let nodes = (0..part.states.len()).map(|position| builder.add_box(size(position)));
    let nodes: Vec<_> = nodes.collect();
    let labels: Vec<_> = part.links.values().map(|arrows| lines(arrows)).collect();
    // A label is laid out as a node in the middle of its line, so that nothing can overlap it.
    for (&(source, target), lines) in part.links.keys().zip(&labels) {
        let label = builder.add_box(label_size(lines));
        builder.connect(nodes[source], label);
        builder.connect(label, nodes[target]);
    }
    let mut options = LayoutOptions::layered_default();
    options.direction = Direction::TopBottom;
    options.effort = Effort::Fast;
    options.routing.centre_ports = PortCentring::All;
    options.spacing.layer_gap = 26.0;
    options.spacing.node_gap = 24.0;
    let layout = graphlay::layout(&builder.build(), &options).map_err(io::Error::other)?;

    let total = picture.states().count();
    let mut title = graph.header.machine.clone();
    if part.states.len() < total || !part.cut.is_empty() {
        let drawn = part.states.len();
        title += &format!(": part of the graph, {drawn} of {total} states; `mvm view` shows all");
    }
    let bounds = layout.bounds;
    let across = bounds.width().max(width(&title)) + 2.0 * MARGIN;
    let down = bounds.height() + 3.0 * MARGIN;
    let middle = bounds.min.x + bounds.width() / 2.0;
    let (left, top) = (middle - across / 2.0, bounds.min.y - 2.0 * MARGIN);
    writeln!(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{across:.0}\" height=\"{down:.0}\" \
         viewBox=\"{left:.0} {top:.0} {across:.0} {down:.0}\">\n{STYLE}\n\
         <rect x=\"{left:.0}\" y=\"{top:.0}\" width=\"100%\" height=\"100%\" fill=\"#fff\"/>"
    )?;
    write_text(out, middle, top + MARGIN / 2.0, &title)?;
    let (state_places, label_places) = layout.nodes.split_at(part.states.len());
    for (link, arrows) in part.links.values().enumerate() {
        let style = if arrows.iter().all(|arrow| arrow.is_observable) { "seen" } else { "call" };
        write_line(out, &layout.edges[2 * link].points, style)?;
        write_line(out, &layout.edges[2 * link + 1].points, &format!("{style} tip"))?;
        write_label(out, label_places[link].center, &labels[link], arrows)?;
    }
    for (position, placement) in state_places.iter().enumerate() {
        let (state, centre) = (part.states[position], placement.center);
        if graph.initial().contains(&state) {
            let corner = Point::new(centre.x - size(position).width / 2.0 + 5.0, centre.y - 12.0);
            write_line(out, &[Point::new(corner.x - 14.0, corner.y - 14.0), corner], "tip")?;
        }
        write_shape(out, picture.look(state), centre, size(position), 0.0)?;
        if picture.accepts(state) {
            write_shape(out, picture.look(state), centre, size(position), 3.5)?;
        }
        write_text(out, centre.x, centre.y, &part.caption(position))?;
    }
    writeln!(out, "</svg>")
}

fn width(text: &str) -> f64 {
    text.chars().count() as f64 * CHARACTER_WIDTH
}

fn label_size(lines: &[String]) -> Size {
    let widest = lines.iter().map(|line| width(line)).fold(0.0, f64::max);
    Size::new(widest + 10.0, lines.len() as f64 * LINE_HEIGHT + 2.0)
}

fn lines(arrows: &[Arrow]) -> Vec<String> {
    let shorten = |arrow: &Arrow| {
        let text = arrow.text.replace(char::is_control, " ");
        match text.char_indices().nth(MOST_CHARACTERS) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text,
        }
    };
    let mut lines: Vec<_> = arrows.iter().take(MOST_LINES).map(shorten).collect();
    if arrows.len() > MOST_LINES {
        lines.push(format!("and {} more", arrows.len() - MOST_LINES));
    }
    lines
}

fn write_text(out: &mut impl Write, x: f64, y: f64, text: &str) -> io::Result<()> {
    writeln!(out, "<text x=\"{x:.1}\" y=\"{y:.1}\">{}</text>", Escaped(text))
}

fn coordinates(points: impl Iterator<Item = (f64, f64)>) -> String {
    let points: Vec<_> = points.map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
    points.join(" ")
}

fn write_line(out: &mut impl Write, points: &[Point], class: &str) -> io::Result<()> {
    let points = coordinates(points.iter().map(|point| (point.x, point.y)));
    writeln!(out, "<path d=\"M{points}\" class=\"{class}\"/>")
}

/// Its tooltip has the texts in full.
fn write_label(out: &mut impl Write, at: Point, lines: &[String], arrows: &[Arrow]) -> io::Result<()> {
    let Size { width, height } = label_size(lines);
    let (left, top) = (at.x - width / 2.0, at.y - height / 2.0);
    let texts: Vec<_> = arrows.iter().map(|arrow| arrow.text.as_str()).collect();
    writeln!(
        out,
        "<g><title>{}</title><rect x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width:.1}\" \
         height=\"{height:.1}\" rx=\"4\" fill=\"#f1f5f9\"/>",
        Escaped(&texts.join("\n"))
    )?;
    for (row, line) in lines.iter().enumerate() {
        write_text(out, at.x, top + 1.0 + (row as f64 + 0.5) * LINE_HEIGHT, line)?;
    }
    writeln!(out, "</g>")
}

fn write_shape(out: &mut impl Write, look: Look, at: Point, size: Size, inset: f64) -> io::Result<()> {
    let (w, h) = (size.width / 2.0 - inset, size.height / 2.0 - inset);
    let polygon = |corner: f64| {
        let right = [(w - corner, -h), (w, corner - h), (w, h - corner), (w - corner, h)];
        let corners = right.into_iter().chain(right.map(|(x, y)| (-x, -y)));
        let points = coordinates(corners.map(|(x, y)| (at.x + x, at.y + y)));
        format!("polygon points=\"{points}\"")
    };
    let shape = match look {
        Look::Error => polygon(h * 0.55),
        Look::Choice => polygon(h),
        Look::DeadEnd => polygon(0.0),
        Look::Plain | Look::Stopped => {
            let (x, y, width, height) = (at.x - w, at.y - h, 2.0 * w, 2.0 * h);
            format!("rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height}\" rx=\"{h}\"")
        }
    };
    let [fill, outline] = look.colours();
    let dashes = if look == Look::Stopped { " stroke-dasharray=\"5 3\"" } else { "" };
    writeln!(out, "<{shape} fill=\"{fill}\" stroke=\"{outline}\" stroke-width=\"1.3\"{dashes}/>")
}
