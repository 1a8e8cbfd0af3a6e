//! Fits the network that judges colour and exposure, by backpropagation.

use fastrand::Rng;
use image_app::fitting::{self, Activations, HIDDEN, Layer, Network, OUTPUTS, SCORES, Scale, votes};

use crate::descent::{Adam, BATCH, add_scaled, odds_slope};
use crate::examples::{Example, Truth};

pub fn fit(examples: &[&Example], steps: i32) -> Network {
    let mut random = Rng::with_seed(1);
    let mut network = untrained(examples[0], 0.8, &mut random);
    let zero = untrained(examples[0], 0.0, &mut random);
    let mut adam = Adam::new(weights(&mut network).count(), 0.006, 0.05, steps);
    for step in 1..=steps {
        let mut slopes = zero.clone();
        let backward = Backward::of(&network);
        // Until near the end, a third of the patches is quicker and fits as well.
        let one_in = if step < steps / 10 * 9 { 3 } else { 1 };
        for _ in 0..BATCH {
            let Example { input, truth } = examples[random.usize(..examples.len())];
            let patches: Vec<&[f32]> =
                input.patches.chunks(one_in).map(|some| &some[random.usize(..some.len())][..]).collect();
            backward.add_slopes(&patches, &network.run(&patches, &input.whole), *truth, &mut slopes);
        }
        adam.step(step, weights(&mut network).zip(weights(&mut slopes).map(|slope| *slope)));
    }
    network
}

/// Random weights, where a `gain` of 1 keeps the size of the values from layer to layer.
fn untrained(example: &Example, gain: f32, random: &mut Rng) -> Network {
    fn layer<const N: usize>(inputs: usize, gain: f32, random: &mut Rng) -> Layer<N> {
        let reach = gain * (6.0 / inputs as f32).sqrt();
        let rows = (0..inputs).map(|_| [(); N].map(|()| reach * (2.0 * random.f32() - 1.0)));
        Layer { bias: [0.0; N], rows: rows.collect() }
    }
    Network {
        patch: layer(example.input.patches[0].len(), gain, random),
        scores: layer(SCORES, gain, random),
        pooled: layer(3 * SCORES + example.input.whole.len(), gain, random),
        hidden: layer(HIDDEN, gain, random),
        output: layer(HIDDEN, gain / 8.0, random),
    }
}

fn weights(network: &mut Network) -> impl Iterator<Item = &mut f32> {
    fn of<const N: usize>(layer: &mut Layer<N>) -> [&mut [f32]; 2] {
        [&mut layer.bias, layer.rows.to_mut().as_flattened_mut()]
    }
    let Network { patch, scores, pooled, hidden, output } = network;
    [of(patch), of(scores), of(pooled), of(hidden), of(output)].into_iter().flatten().flatten()
}

/// The slope of the loss by each output.
fn output_slopes(outputs: &[f32; OUTPUTS], truth: Truth) -> [f32; OUTPUTS] {
    let Truth { light, stops, is_sunset } = truth;
    let mut slopes = [0.0; OUTPUTS];
    // A slight error is only partly a fault.
    let fault = |amount: f32, from: f32, to: f32| ((amount - from) / (to - from)).clamp(0.0, 1.0);
    for (at, chance) in [
        (fitting::CAST_ODDS, fault(light.strength(), 0.1, 0.25)),
        (fitting::UNDER_ODDS, fault(-stops, 0.3, 0.7)),
        (fitting::OVER_ODDS, fault(stops, 0.3, 0.6)),
        (fitting::SUNSET_ODDS, f32::from(is_sunset)),
    ] {
        slopes[at] = odds_slope(outputs[at], chance);
    }
    // The likelihood of a Laplace distribution with a rounded peak. Hard examples would count for
    // too little in that, so the value's slope falls with only the root of the spread.
    let mut estimate = |scale: Scale, truth: f32, weight: f32| {
        let guess = scale.read(outputs);
        let error = (guess.value - truth) / guess.spread;
        let sign = error / (error * error + 0.05).sqrt();
        slopes[scale.at] = weight * sign * (scale.unit / guess.spread).sqrt();
        slopes[scale.at + 1] = weight * 0.5 * (1.0 - sign * error);
    };
    if light.strength() > 0.0 {
        estimate(fitting::WARM, light.warm, 1.0);
        estimate(fitting::GREEN, light.green, 0.7);
    }
    if stops < -0.5 {
        estimate(fitting::STOPS_UNDER, -stops, 0.4);
    } else if stops > 0.5 {
        estimate(fitting::STOPS_OVER, stops, 0.5);
    }
    slopes
}

/// The layers transposed, which carry slopes from their outputs to their inputs.
struct Backward {
    scores: Layer<SCORES>,
    pooled: Layer<{ 3 * SCORES }>,
    hidden: Layer<HIDDEN>,
    output: Layer<HIDDEN>,
}

impl Backward {
    fn of(network: &Network) -> Self {
        fn transposed<const N: usize, const M: usize>(layer: &Layer<N>) -> Layer<M> {
            let rows = (0..N).map(|output| std::array::from_fn(|input| layer.rows[input][output]));
            Layer { bias: [0.0; M], rows: rows.collect() }
        }
        Self {
            scores: transposed(&network.scores),
            pooled: transposed(&network.pooled),
            hidden: transposed(&network.hidden),
            output: transposed(&network.output),
        }
    }

    /// Adds one example's slopes. Each `by_` is the slope of the loss by a layer's sums.
    fn add_slopes(&self, patches: &[&[f32]], seen: &Activations, truth: Truth, slopes: &mut Network) {
        let by_output = output_slopes(&seen.output, truth);
        let by_hidden = gated(self.output.sums(&by_output), &seen.hidden);
        let by_pooled = gated(self.hidden.sums(&by_hidden), &seen.pooled);
        let by_scores = unpooled(&self.pooled.sums(&by_pooled), patches, seen);
        let by_patch: Vec<_> =
            by_scores.iter().zip(&seen.patch).map(|(by, units)| gated(self.scores.sums(by), units)).collect();
        add_to_layer(&mut slopes.output, &[seen.hidden], &[by_output]);
        add_to_layer(&mut slopes.hidden, &[seen.pooled], &[by_hidden]);
        add_to_layer(&mut slopes.pooled, &[&seen.pool], &[by_pooled]);
        add_to_layer(&mut slopes.scores, &seen.patch, &by_scores);
        add_to_layer(&mut slopes.patch, patches, &by_patch);
    }
}

/// The slopes by each patch's scores, from those by the pool.
fn unpooled(by_pool: &[f32; 3 * SCORES], patches: &[&[f32]], seen: &Activations) -> Vec<[f32; SCORES]> {
    let thirds = |pool: &[f32]| [0, 1, 2].map(|third| pool.as_chunks::<SCORES>().0[third]);
    let [roots, warms, greens] = thirds(&seen.pool);
    let [by_root, by_warm, by_green] = thirds(by_pool);
    let shares = roots.map(|root| 1.0 / (root * root * patches.len() as f32));
    let of_patch = |(features, scores): (&&[f32], &[f32; SCORES])| {
        let [warm, green] = votes(features);
        let mut slopes = [0.0; SCORES];
        for at in 0..SCORES {
            let pull = by_warm[at] * (warm[at] - warms[at]) + by_green[at] * (green[at] - greens[at]);
            slopes[at] = shares[at] * (by_root[at] * roots[at] / 2.0 + pull);
        }
        gated(slopes, scores)
    };
    patches.iter().zip(&seen.scores).map(of_patch).collect()
}

/// No slope passes a unit that was off.
fn gated<const N: usize>(mut slopes: [f32; N], units: &[f32; N]) -> [f32; N] {
    slopes.iter_mut().zip(units).for_each(|(slope, &unit)| *slope *= f32::from(unit > 0.0));
    slopes
}

fn add_to_layer<const N: usize>(layer: &mut Layer<N>, inputs: &[impl AsRef<[f32]>], by_sums: &[[f32; N]]) {
    for (at, row) in layer.rows.to_mut().iter_mut().enumerate() {
        // A copy stays in registers.
        let mut sums = *row;
        inputs.iter().zip(by_sums).for_each(|(inputs, by)| add_scaled(&mut sums, by, inputs.as_ref()[at]));
        *row = sums;
    }
    by_sums.iter().for_each(|by| add_scaled(&mut layer.bias, by, 1.0));
}
