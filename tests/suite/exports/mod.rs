//! The export formats, the `.seexpl` reader and the viewer's page.

mod budgets;
mod command;
mod formats;
mod samples;
mod seexpl;
mod stored;
mod viewer;
