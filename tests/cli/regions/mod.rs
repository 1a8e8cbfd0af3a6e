//! Regions: their forms, the flags that combine them, and what an edit says that it took.

mod algebra;
mod art;
mod drawn;
mod locating;
mod mistakes;
mod photos;
mod stored;
