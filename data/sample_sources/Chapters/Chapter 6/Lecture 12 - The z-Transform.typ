#import "/template.typ": *
#show: lecture(12, "The z-Transform", chapter: [Chapter 6: Discrete-Time Systems in the z-Domain])

The z-transform does for sequences what the Laplace transform does for continuous-time signals. It turns difference equations into algebra, and it is the everyday language of digital filters.

= Definition and region of convergence

#definition("z-transform")[The z-transform of a sequence $x[n]$ is the power series in the complex variable $z$ whose coefficients are the samples:
$ X(z) = sum_(n=-oo)^oo x[n] z^(-n). $
Its region of convergence (ROC) is the set of values of $z$ for which the sum converges absolutely.]

On the unit circle, where $z = e^(j Omega)$, the z-transform becomes the DTFT. The ROC is a ring centred on the origin, and it contains no poles. For a right-sided sequence it lies outside the outermost pole, and for a left-sided sequence it lies inside the innermost nonzero pole. For a sequence of finite length it is the whole plane, except possibly zero and infinity.

#example[For $x[n] = a^n u[n]$, the sum is a geometric series with ratio $a z^(-1)$, so
$ X(z) = 1 / (1 - a z^(-1)), quad |z| > |a|. $
The left-sided sequence $-a^n u[-n-1]$ has the same formula, with ROC $|z| < |a|$.]

#figure(
  table(columns: 4, table.header[Name][Sequence][z-transform][ROC],
    [Impulse], $delta[n]$, $1$, [all $z$],
    [Step], $u[n]$, $1 \/ (1 - z^(-1))$, $|z| > 1$,
    [Geometric], $a^n u[n]$, $1 \/ (1 - a z^(-1))$, $|z| > |a|$,
    [Repeated pole], $n a^n u[n]$, $a z^(-1) \/ (1 - a z^(-1))^2$, $|z| > |a|$,
  ),
  caption: [Common z-transform pairs.],
)

= Delays and difference equations

#theorem("delay property")[Delaying a sequence by $k$ samples multiplies its z-transform by $z^(-k)$. For this reason a block marked $z^(-1)$ in a diagram stands for a delay of one sample.]

The z-transform is linear, and it turns convolution into multiplication, so that $Y(z) = H(z) X(z)$. The transfer function $H(z)$ is the z-transform of the impulse response. To find it from a difference equation, replace each delay by $z^(-1)$ and solve for the ratio of output to input.

#example[The system $y[n] = 0.5 y[n-1] + x[n] + x[n-1]$ transforms to $Y(z)(1 - 0.5 z^(-1)) = X(z)(1 + z^(-1))$. Its transfer function is
$ H(z) = (1 + z^(-1)) / (1 - 0.5 z^(-1)), $
which has a zero at $z = -1$ and a pole at $z = 0.5$.]

= The inverse z-transform

To go from a rational z-transform back to a sequence, expand it in partial fractions in the variable $z^(-1)$ and look up each term in the table. The ROC decides whether each term is right-sided or left-sided. If you need only the first few samples, long division is quicker: the coefficient of $z^(-n)$ in the quotient is $x[n]$.

#example[For the ROC $|z| > 1$,
$ X(z) = 1 / ((1 - z^(-1))(1 - 0.5 z^(-1))) = 2 / (1 - z^(-1)) - 1 / (1 - 0.5 z^(-1)). $
Both terms are right-sided, so $x[n] = (2 - (0.5)^n) u[n]$. Long division gives the first samples 1, 1.5 and 1.75, which agree.]

= Stability and the unit circle

#theorem("stability in the z-plane")[A causal discrete-time system with a rational transfer function is BIBO stable if and only if all its poles lie strictly inside the unit circle.]

A pole $p$ contributes a term $p^n$ to the impulse response, and this term decays only when $|p| < 1$. A negative real pole gives a term that alternates in sign. For a system that need not be causal, the test is whether the ROC includes the unit circle.

The $s$-plane and the $z$-plane are linked by $z = e^(s T)$, where $T$ is the sampling period. This mapping takes the imaginary axis to the unit circle and the left half-plane to the inside of the circle, which is why the two stability rules look different but say the same thing.

= Frequency response from poles and zeros

To sketch the gain of a digital filter, walk around the unit circle from $z = 1$, which is zero frequency, to $z = -1$, which is the highest frequency. The gain is proportional to the product of the distances to the zeros divided by the product of the distances to the poles. A pole near the circle makes a peak, and a zero on the circle blocks that frequency completely. The filter of Example 2 has gain 4 at zero frequency and gain 0 at the highest frequency, so it is a low-pass filter.

#figure(
  [#plot(x: (-1.4, 1.4), y: (-1.4, 1.4), size: (3.2cm, 3.2cm), axes: ([Re], [Im]), ring(1, dash: "dashed"), pole(0.5, 0), note(-1, 0, circle(radius: 3pt, stroke: accent)))
   #h(1cm)
   #plot(x: (0, calc.pi), y: (0, 4.4), size: (6cm, 3.2cm), axes: ($Omega$, [Gain]), xticks: (0, (calc.pi, $pi$)), yticks: (2, 4), graph(w => calc.sqrt((2 + 2 * calc.cos(w)) / (1.25 - calc.cos(w)))))],
  caption: [The pole and zero of Example 2 with the unit circle (left), and the resulting gain (right).],
)

#example[To remove 60 Hz hum from a signal sampled at 360 Hz, place zeros on the unit circle at the angles $plus.minus pi\/3$. This gives the notch filter $H(z) = 1 - z^(-1) + z^(-2)$, or $y[n] = x[n] - x[n-1] + x[n-2]$.]

= Common mistakes

- Do not apply the left half-plane rule to $z$. A causal system with a pole at $z = -2$ is unstable, and one with its only pole at $z = 0.5$ is stable.
- The factor $1 - 0.5 z^(-1)$ vanishes at $z = 0.5$, and not at $z = 2$.
- A z-transform without its ROC does not determine a sequence.
