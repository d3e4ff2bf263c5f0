//! Expands the prelude's templates, which say once what C# must say for each type or arity.
//!
//! ```text
//! #each T | zero: int | 0; long | 0L      Repeats the lines up to `#end` for each row of a table,
//! #     double | 0.0                      which may go on in further lines.
//! static $T Zero$T() => $zero;            A column's name stands for its cell.
//! #end
//! ```
//!
//! Under a column `N`, `$[T$i]` gives `T1, T2` and so on up to `N`, and `$[T$i| + ]` gives `T1 + T2`.
//!
//! A template's first `#each` may lack its `#end`. Each row then gives a file of its own, so that a
//! model parses only the one that it needs.

/// The paths and texts of the files that the template `stem.cs.in` stands for.
pub fn files(stem: &str, template: &str) -> Vec<(String, String)> {
    match Repetition::first_in(template) {
        Some(whole) if whole.after.is_none() => {
            let text = |row: &[&str]| whole.before.to_owned() + &whole.body_for(row);
            whole.rows.iter().map(|row| (format!("{stem}.{}.cs", row[0]), text(row))).collect()
        }
        _ => vec![(format!("{stem}.cs"), expand(template))],
    }
}

fn expand(template: &str) -> String {
    let Some(each) = Repetition::first_in(template) else {
        return template.to_owned();
    };
    let bodies: String = each.rows.iter().map(|row| each.body_for(row)).collect();
    [each.before, &bodies, &expand(each.after.expect("an `#each` lacks its `#end`"))].concat()
}

/// One `#each`, and the text around it.
struct Repetition<'a> {
    before: &'a str,
    columns: Vec<&'a str>,
    rows: Vec<Vec<&'a str>>,
    body: &'a str,
    /// `None` if it has no `#end`.
    after: Option<&'a str>,
}

impl<'a> Repetition<'a> {
    fn first_in(template: &'a str) -> Option<Self> {
        let (before, rest) = template.split_once("#each ")?;
        let (columns, rest) = rest.split_once(':')?;
        let (first_rows, mut rest) = rest.split_once('\n')?;
        let mut rows = Vec::from_iter(first_rows.split(';'));
        while let Some(continued) = rest.strip_prefix("# ") {
            let (more_rows, after) = continued.split_once('\n')?;
            rows.extend(more_rows.split(';'));
            rest = after;
        }
        let cells = |row: &'a str| row.split('|').map(str::trim).collect();
        let is_closed =
            |end: &usize| rest[..*end].matches("#each ").count() == rest[..*end].matches("#end").count();
        let end = rest.match_indices("#end\n").map(|(at, _)| at).find(is_closed);
        Some(Repetition {
            before,
            columns: cells(columns),
            rows: rows.into_iter().filter(|row| !row.trim().is_empty()).map(cells).collect(),
            body: &rest[..end.unwrap_or(rest.len())],
            after: end.map(|end| &rest[end + "#end\n".len()..]),
        })
    }

    fn body_for(&self, row: &[&str]) -> String {
        assert_eq!(row.len(), self.columns.len(), "the row {row:?} does not fit its table");
        let mut text = self.body.to_owned();
        for (&column, cell) in self.columns.iter().zip(row) {
            if column == "N" {
                text = expand_lists(&text, cell.parse().expect("`N` is a number"));
            } else {
                text = text.replace(&format!("${column}"), cell);
            }
        }
        expand(&text)
    }
}

fn expand_lists(text: &str, length: usize) -> String {
    let Some((before, (list, after))) =
        text.split_once("$[").and_then(|(a, b)| Some((a, b.split_once(']')?)))
    else {
        return text.to_owned();
    };
    let (item, separator) = list.split_once('|').unwrap_or((list, ", "));
    let items = Vec::from_iter((1..=length).map(|index| item.replace("$i", &index.to_string())));
    [before, &items.join(separator), &expand_lists(after, length)].concat()
}
