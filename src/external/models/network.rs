//! Runs a model. This is the only part that the `models` feature leaves out.

use super::grid::Grid;
use super::{Library, Model};
#[cfg(not(feature = "models"))]
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;

#[cfg(feature = "models")]
pub struct Network {
    graph: rten::Model,
    threads: std::sync::Arc<rten::ThreadPool>,
}

#[cfg(feature = "models")]
impl Network {
    pub fn load(library: &Library, model: &Model, notices: &mut Vec<Notice>) -> Result<Self> {
        let graph = rten::Model::load(library.fetch(model, notices)?).map_err(Error::internal)?;
        Ok(Self { graph, threads: rten::ThreadPool::with_num_threads(rayon::current_num_threads()).into() })
    }

    /// The values of the first `outputs` outputs for one picture.
    pub fn run(&self, input: &Grid<3>, outputs: usize) -> Result<Vec<Vec<f32>>> {
        use rten_tensor::prelude::*;
        use rten_tensor::{NdTensor, Tensor};

        let planar = (0..3).flat_map(|channel| input.values.iter().map(move |pixel| pixel[channel]));
        let tensor = NdTensor::from_data([1, 3, input.height, input.width], planar.collect::<Vec<f32>>());
        let inputs = vec![(self.graph.input_ids()[0], tensor.into())];
        let options = rten::RunOptions::default().with_thread_pool(Some(self.threads.clone()));
        let values = self.graph.run(inputs, &self.graph.output_ids()[..outputs], Some(options));
        let floats =
            |value| Tensor::<f32>::try_from(value).map(|tensor| tensor.to_vec()).map_err(Error::internal);
        values.map_err(Error::internal)?.into_iter().map(floats).collect()
    }
}

#[cfg(not(feature = "models"))]
pub struct Network;

#[cfg(not(feature = "models"))]
impl Network {
    pub fn load(library: &Library, model: &Model, notices: &mut Vec<Notice>) -> Result<Self> {
        let _ = (Library::fetch, library, model, notices);
        Err(Self::left_out())
    }

    pub fn run(&self, _: &Grid<3>, _: usize) -> Result<Vec<Vec<f32>>> {
        Err(Self::left_out())
    }

    fn left_out() -> Error {
        Error::new(Code::FeatureMissing, "This build cannot run the models that find subjects and faces.")
            .hint("Build it again with the feature: cargo build --release --features models")
    }
}
