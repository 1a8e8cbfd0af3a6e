//! A small neural network over a set of patches.
//!
//! Two layers give each patch a few dozen scores, such as how much it is like sky, skin or a grey.
//! Each score is pooled into its mean, and into the mean colour of the patches that have it
//! (confidence-weighted pooling). Three more layers read those with the whole picture's features.

use std::borrow::Cow;

/// The scores of a patch.
pub const SCORES: usize = 32;
/// The width of the layers after pooling.
pub const HIDDEN: usize = 48;
/// The numbers that come out.
pub const OUTPUTS: usize = 12;
/// A patch's first features are this many colours, each as warm and green.
const COLOURS: usize = 4;
/// Added to each mean score, so that a score which no patch has votes for white.
const FLOOR: f32 = 0.02;

/// The features of a picture.
pub struct Input {
    /// Those of each patch.
    pub patches: Vec<Vec<f32>>,
    /// Those of the whole.
    pub whole: Vec<f32>,
}

/// A fully connected layer with `N` outputs.
#[derive(Clone)]
pub struct Layer<const N: usize> {
    /// The outputs when every input is 0.
    pub bias: [f32; N],
    /// The weights of each input.
    pub rows: Cow<'static, [[f32; N]]>,
}

impl<const N: usize> Layer<N> {
    /// The outputs for these inputs.
    pub fn sums(&self, inputs: &[f32]) -> [f32; N] {
        let mut sums = self.bias;
        for (row, input) in self.rows.iter().zip(inputs) {
            sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * input);
        }
        sums
    }

    fn rectified(&self, inputs: &[f32]) -> [f32; N] {
        let mut sums = self.sums(inputs);
        sums.iter_mut().for_each(|sum| *sum = sum.max(0.0));
        sums
    }
}

/// The layers, in the order that they run.
#[derive(Clone)]
pub struct Network {
    /// Reads one patch's features.
    pub patch: Layer<SCORES>,
    /// Gives that patch's scores.
    pub scores: Layer<SCORES>,
    /// Reads the pool of all patches.
    pub pooled: Layer<HIDDEN>,
    /// Reads the layer before.
    pub hidden: Layer<HIDDEN>,
    /// The only one that is not rectified.
    pub output: Layer<OUTPUTS>,
}

/// What each layer gave. Only the fitter needs more than `output`.
#[allow(missing_docs, reason = "each field has its layer's name")]
pub struct Activations {
    pub patch: Vec<[f32; SCORES]>,
    pub scores: Vec<[f32; SCORES]>,
    /// The root of each mean score, each score's mean warm, its mean green, then the whole's features.
    pub pool: Vec<f32>,
    pub pooled: [f32; HIDDEN],
    pub hidden: [f32; HIDDEN],
    pub output: [f32; OUTPUTS],
}

impl Network {
    /// There must be at least one patch.
    pub fn run(&self, patches: &[impl AsRef<[f32]>], whole: &[f32]) -> Activations {
        let patch: Vec<_> = patches.iter().map(|features| self.patch.rectified(features.as_ref())).collect();
        let scores: Vec<_> = patch.iter().map(|units| self.scores.rectified(units)).collect();
        let share = (patches.len() as f32).recip();
        let mut means = [FLOOR; SCORES];
        let mut warms = [0.0; SCORES];
        let mut greens = [0.0; SCORES];
        for (scores, features) in scores.iter().zip(patches) {
            let [warm, green] = votes(features.as_ref());
            for at in 0..SCORES {
                let weight = scores[at] * share;
                means[at] += weight;
                warms[at] += weight * warm[at];
                greens[at] += weight * green[at];
            }
        }
        let mut pool: Vec<f32> = means.iter().map(|mean| mean.sqrt()).collect();
        for sums in [warms, greens] {
            pool.extend(sums.iter().zip(means).map(|(sum, mean)| sum / mean));
        }
        pool.extend(whole);
        let pooled = self.pooled.rectified(&pool);
        let hidden = self.hidden.rectified(&pooled);
        Activations { patch, scores, pool, pooled, hidden, output: self.output.sums(&hidden) }
    }
}

/// The warm and the green that each score of a patch votes for. The scores share out its colours.
pub fn votes(features: &[f32]) -> [[f32; SCORES]; 2] {
    let mut votes = [[0.0; SCORES]; 2];
    for (axis, votes) in votes.iter_mut().enumerate() {
        for (colour, part) in votes.chunks_mut(SCORES / COLOURS).enumerate() {
            part.fill(features[2 * colour + axis]);
        }
    }
    votes
}
