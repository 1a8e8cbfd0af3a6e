//! Making pictures and documents out of others, and the writers and fonts behind that.

mod gif;
mod lettering;
