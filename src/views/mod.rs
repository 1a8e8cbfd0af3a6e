//! Pictures made to be looked at: comparisons, grids, contact sheets and charts.
