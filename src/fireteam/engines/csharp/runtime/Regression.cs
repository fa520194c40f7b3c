#nullable disable

namespace Fireteam.Internal
{
    using System;

    /// <summary>
    /// Bayesian linear regression, kept up to date by a Kalman filter (Kalman, 1960). It relates
    /// the terms of a split to its result, and to its chance of being given up.
    /// </summary>
    internal sealed class Regression
    {
        /// <summary>
        /// These are the posterior means under a prior mean of zero. Under any other, the
        /// covariance times that prior mean is added.
        /// </summary>
        public double[] Results, Stalls;
        public double[][] Covariance;

        public Regression(int size)
        {
            (Results, Stalls) = (new double[size], new double[size]);
            Covariance = Array.ConvertAll(Results, _ => new double[size]);
            Fade(0);
        }

        public static double Dot(double[] left, double[] right)
        {
            double sum = 0;
            for (int at = 0; at < left.Length; at++) sum += left[at] * right[at];
            return sum;
        }

        /// <summary>The covariance times a vector.</summary>
        public double[] Spread(double[] vector) =>
            Array.ConvertAll(Covariance, row => Dot(row, vector));

        /// <summary>The result to expect, under this prior mean.</summary>
        public double Predict(double[] terms, double[] prior) =>
            Dot(Results, terms) + Dot(Spread(terms), prior);

        /// <summary>Takes in one observation. The noise is the variance of its error.</summary>
        public void Observe(double[] terms, double result, double stalled, double noise)
        {
            double[] spread = Spread(terms);
            double variance = noise + Dot(spread, terms);
            double resultError = result - Dot(Results, terms);
            double stallError = stalled - Dot(Stalls, terms);
            for (int row = 0; row < terms.Length; row++)
            {
                Results[row] += spread[row] * resultError / variance;
                Stalls[row] += spread[row] * stallError / variance;
                for (int column = 0; column < terms.Length; column++)
                    Covariance[row][column] -= spread[row] * spread[column] / variance;
            }
        }

        /// <summary>Keeps this share of what is known, and fills the rest with the prior.</summary>
        public void Fade(double kept)
        {
            for (int row = 0; row < Results.Length; row++)
            {
                Results[row] *= kept;
                Stalls[row] *= kept;
                for (int column = 0; column < Results.Length; column++)
                    Covariance[row][column] *= kept;
                Covariance[row][row] += 1 - kept;
            }
        }

        /// <summary>
        /// Whether the covariance is symmetric and positive definite, which it is if Gaussian
        /// elimination meets only positive pivots.
        /// </summary>
        public bool IsSound()
        {
            double[][] rows = Array.ConvertAll(Covariance, row => (double[])row.Clone());
            for (int pivot = 0; pivot < rows.Length; pivot++)
            {
                if (!(rows[pivot][pivot] > 0)) return false;
                for (int row = pivot + 1; row < rows.Length; row++)
                {
                    if (Math.Abs(rows[row][pivot] - rows[pivot][row]) > 1e-6) return false;
                    double factor = rows[row][pivot] / rows[pivot][pivot];
                    for (int column = pivot; column < rows.Length; column++)
                        rows[row][column] -= factor * rows[pivot][column];
                }
            }
            return true;
        }
    }
}
