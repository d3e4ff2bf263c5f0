//! The export formats, the `.seexpl` reader and the viewer's page.

mod formats;
mod samples;
mod seexpl;
mod viewer;
