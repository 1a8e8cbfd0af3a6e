//! Fits the weights of a linear model, by stochastic gradient descent (Adam) with a ridge penalty.

/// A choice among alternatives, of which the first is right. With two, this is logistic regression.
pub struct Choice {
    pub alternatives: Vec<Alternative>,
}

pub struct Alternative {
    pub features: Vec<f32>,
    /// How many alternatives it stands for, when only some were drawn.
    pub count: f32,
}

/// A value to predict, by least squares.
pub struct Amount {
    pub features: Vec<f32>,
    pub value: f32,
}

pub trait Example {
    /// Adds the gradient of this example's loss.
    fn add_gradient(&self, weights: &[f32], gradient: &mut [f32]);
}

impl Choice {
    pub fn yes_or_no(features: Vec<f32>, is_yes: bool) -> Self {
        let no = vec![0.0; features.len()];
        let both = if is_yes { [features, no] } else { [no, features] };
        Self { alternatives: both.map(|features| Alternative { features, count: 1.0 }).into() }
    }
}

impl Example for Choice {
    fn add_gradient(&self, weights: &[f32], gradient: &mut [f32]) {
        let scores: Vec<f32> =
            self.alternatives.iter().map(|one| dot(weights, &one.features) + one.count.ln()).collect();
        let best = scores.iter().copied().fold(f32::MIN, f32::max);
        let total: f32 = scores.iter().map(|score| (score - best).exp()).sum();
        for (index, (alternative, score)) in self.alternatives.iter().zip(&scores).enumerate() {
            add_scaled(gradient, &alternative.features, (score - best).exp() / total - f32::from(index == 0));
        }
    }
}

impl Example for Amount {
    fn add_gradient(&self, weights: &[f32], gradient: &mut [f32]) {
        add_scaled(gradient, &self.features, dot(weights, &self.features) - self.value);
    }
}

fn dot(weights: &[f32], features: &[f32]) -> f32 {
    weights.iter().zip(features).map(|(weight, feature)| weight * feature).sum()
}

fn add_scaled(sums: &mut [f32], values: &[f32], factor: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

/// The weights that minimise the mean loss plus half of each one's square times its penalty.
pub fn fit(examples: &[impl Example], penalties: &[f32], steps: i32) -> Vec<f32> {
    const BATCH: usize = 32;
    const RATE: f32 = 0.04;
    let mut random = fastrand::Rng::with_seed(1);
    let [mut weights, mut means, mut squares] = [(); 3].map(|()| vec![0.0; penalties.len()]);
    for step in 1..=steps {
        let mut gradient = vec![0.0; weights.len()];
        for _ in 0..BATCH {
            examples[random.usize(..examples.len())].add_gradient(&weights, &mut gradient);
        }
        let rate = RATE * (1.0 - step as f32 / steps as f32).powi(2);
        for (index, weight) in weights.iter_mut().enumerate() {
            let slope = gradient[index] / BATCH as f32 + penalties[index] * *weight;
            means[index] += 0.1 * (slope - means[index]);
            squares[index] += 0.01 * (slope * slope - squares[index]);
            let deviation = (squares[index] / (1.0 - 0.99_f32.powi(step))).sqrt();
            *weight -= rate * means[index] / (deviation + 1e-8);
        }
    }
    weights
}
