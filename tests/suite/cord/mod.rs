//! cord
