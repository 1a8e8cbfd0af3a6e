//! Runs a model. This is the only part that the `models` feature leaves out.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::grid::Grid;
use super::{Library, Model};
use crate::base::error::Result;
use crate::base::notice::Notice;
use engine::{Graph, Threads};

/// Inputs that [`Network::map`] works on at once, each with its own memory. Further cores share their work.
const MAX_WORKERS: usize = 4;

pub struct Network(Graph);

/// A network with the threads that it runs on.
pub struct Runner<'a> {
    graph: &'a Graph,
    threads: Threads,
}

impl Network {
    pub fn load(library: &Library, model: &Model, notices: &mut Vec<Notice>) -> Result<Self> {
        Graph::load(|| library.fetch(model, notices)).map(Self)
    }

    /// An entry of the file's own metadata.
    pub(super) fn metadata(&self, key: &str) -> Option<&str> {
        self.0.metadata(key)
    }

    /// The values of the first `outputs` outputs for one picture, computed on all cores.
    pub fn run(&self, input: &Grid<3>, outputs: usize) -> Result<Vec<Vec<f32>>> {
        self.runner(rayon::current_num_threads()).run(input, outputs)
    }

    /// Does `work` for each of `jobs`, starting them in order. For small inputs this keeps the cores
    /// busier than sharing each among them.
    pub fn map<J: Sync, T: Send>(
        &self,
        jobs: &[J],
        work: impl Fn(&Runner<'_>, &J) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let cores = rayon::current_num_threads();
        let workers = cores.min(MAX_WORKERS).min(jobs.len());
        let next = AtomicUsize::new(0);
        let worker = || -> Result<Vec<(usize, T)>> {
            let runner = self.runner(cores / workers);
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let claimed = indices.map_while(|index| Some((index, jobs.get(index)?)));
            claimed.map(|(index, job)| Ok((index, work(&runner, job)?))).collect()
        };
        // Not rayon's threads: one that waits for the network's pool would start another job meanwhile.
        let shares = std::thread::scope(|scope| {
            let handles: Vec<_> = (0..workers).map(|_| scope.spawn(worker)).collect();
            let joined = handles.into_iter().map(|handle| handle.join());
            joined
                .map(|share| share.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect::<Result<Vec<_>>>()
        })?;
        let mut results: Vec<_> = shares.into_iter().flatten().collect();
        results.sort_unstable_by_key(|&(index, _)| index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    fn runner(&self, threads: usize) -> Runner<'_> {
        Runner { graph: &self.0, threads: Threads::new(threads) }
    }
}

impl Runner<'_> {
    /// The values of the first `outputs` outputs for one picture.
    pub fn run(&self, input: &Grid<3>, outputs: usize) -> Result<Vec<Vec<f32>>> {
        self.graph.run(input, outputs, &self.threads)
    }
}

#[cfg(feature = "models")]
mod engine {
    use std::sync::Arc;

    use rten_tensor::{NdTensor, Tensor};

    use super::Grid;
    use crate::base::error::{Error, Result};

    pub struct Graph(rten::Model);

    pub struct Threads(Arc<rten::ThreadPool>);

    impl Threads {
        pub fn new(count: usize) -> Self {
            Self(rten::ThreadPool::with_num_threads(count).into())
        }
    }

    impl Graph {
        pub fn load(file: impl FnOnce() -> Result<Vec<u8>>) -> Result<Self> {
            let mut options = rten::ModelOptions::with_all_ops();
            options.prepack_weights(true).load(file()?).map(Self).map_err(Error::internal)
        }

        pub fn metadata(&self, key: &str) -> Option<&str> {
            self.0.metadata().get(key)
        }

        pub fn run(&self, input: &Grid<3>, outputs: usize, threads: &Threads) -> Result<Vec<Vec<f32>>> {
            let mut planar = Vec::with_capacity(3 * input.values.len());
            for channel in 0..3 {
                planar.extend(input.values.iter().map(|pixel| pixel[channel]));
            }
            let tensor = NdTensor::from_data([1, 3, input.height, input.width], planar);
            let inputs = vec![(self.0.input_ids()[0], tensor.into())];
            let options = rten::RunOptions::default().with_thread_pool(Some(threads.0.clone()));
            let values = self.0.run(inputs, &self.0.output_ids()[..outputs], Some(options));
            let floats =
                |value| Tensor::<f32>::try_from(value).map(Tensor::into_data).map_err(Error::internal);
            values.map_err(Error::internal)?.into_iter().map(floats).collect()
        }
    }
}

#[cfg(not(feature = "models"))]
mod engine {
    use super::Grid;
    use crate::base::code::Code;
    use crate::base::error::{Error, Result};

    pub enum Graph {}

    pub struct Threads;

    impl Threads {
        pub fn new(_: usize) -> Self {
            Self
        }
    }

    impl Graph {
        pub fn load(_: impl FnOnce() -> Result<Vec<u8>>) -> Result<Self> {
            let message = "This build cannot run the models that find subjects, faces and text.";
            Err(Error::new(Code::FeatureMissing, message)
                .hint("Build it again with the feature: cargo build --release --features models"))
        }

        pub fn metadata(&self, _: &str) -> Option<&str> {
            match *self {}
        }

        pub fn run(&self, _: &Grid<3>, _: usize, _: &Threads) -> Result<Vec<Vec<f32>>> {
            match *self {}
        }
    }
}
