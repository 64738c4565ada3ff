#import "/template.typ": *
#show: lecture(5, "Fourier Series", chapter: [Chapter 3: Fourier Analysis])

Convolution builds a signal from impulses. Fourier analysis builds it from sinusoids instead, and the reward is that an LTI system acts on each sinusoid by simple multiplication. This lecture treats periodic signals.

= Why complex exponentials?

#definition("eigenfunction")[An eigenfunction of a system is an input that comes out unchanged except for multiplication by a constant. That constant is called the eigenvalue.]

Complex exponentials are eigenfunctions of every LTI system. Putting $x(t) = e^(j omega t)$ into the convolution integral gives
$ y(t) = integral_(-oo)^oo h(tau) e^(j omega (t - tau)) dif tau = H(j omega) e^(j omega t), $
where $H(j omega)$ is a complex number that does not depend on time. If we can write an input as a sum of complex exponentials, we can find the output one term at a time, with no convolution.

= Synthesis and analysis

#definition("Fourier series")[The Fourier series of a periodic signal with period $T$ writes it as a weighted sum of complex exponentials at integer multiples of the fundamental frequency $omega_0 = 2 pi \/ T$:
$ x(t) = sum_(k=-oo)^oo a_k e^(j k omega_0 t). $]

This is the synthesis equation. The terms with $k = plus.minus N$ make up the $N$th harmonic, whose frequency is $N$ times the fundamental. A flute and a violin playing the same note share a fundamental frequency, and they sound different because their harmonics have different strengths.

#theorem("Fourier coefficients")[Each Fourier series coefficient is found by multiplying the signal by the conjugate of its harmonic and averaging over any one period:
$ a_k = 1 / T integral_T x(t) e^(-j k omega_0 t) dif t. $]

This analysis equation works because the harmonics are orthogonal: the product of one harmonic and the conjugate of another averages to zero over a period, so only one term of the series survives. The coefficient $a_0$ is the average value of the signal, also called its DC component.

#example[A sum of sinusoids needs no integration. By Euler's formula, $x(t) = 3 + 4 cos(omega_0 t) + 2 sin(2 omega_0 t)$ has the coefficients $a_0 = 3$, $a_1 = a_(-1) = 2$, $a_2 = -j$ and $a_(-2) = j$. All the others are zero.]

#example[Consider the square wave of period $T$ that equals 1 for $|t| < T\/4$ and 0 for the rest of the period. Its average is $a_0 = 1\/2$. For $k != 0$,
$ a_k = 1 / T integral_(-T\/4)^(T\/4) e^(-j k omega_0 t) dif t = sin(k pi \/ 2) / (k pi). $
Thus $a_1 = 1\/pi$, $a_2 = 0$ and $a_3 = -1\/(3 pi)$. Apart from its average, the square wave contains only odd harmonics.]

= Convergence and the Gibbs phenomenon

The Dirichlet conditions guarantee that a Fourier series converges. They ask that, within one period, the signal be absolutely integrable, have finitely many maxima and minima, and have finitely many jumps. The series then converges to the signal wherever the signal is continuous, and to the midpoint of the jump at each discontinuity.

#definition("Gibbs phenomenon")[The Gibbs phenomenon is the overshoot and ripple that a truncated Fourier series shows near a discontinuity. Adding more terms squeezes the ripples closer to the jump, but the overshoot stays at about 9% of the height of the jump.]

#let partial-sum(last) = plot(x: (-0.5, 0.5), y: (-0.15, 1.2), xticks: ((-0.25, $-T\/4$), (0.25, $T\/4$)), graph(t => 0.5 + range(1, last + 1).map(k => 2 * calc.sin(k * calc.pi / 2) / (k * calc.pi) * calc.cos(2 * calc.pi * k * t)).sum()))
#figure([#partial-sum(5) #partial-sum(19)], caption: [The square wave rebuilt from harmonics up to the 5th (left) and the 19th (right).])

The smoother a signal is, the faster its coefficients decay. A square wave has jumps, and its coefficients fall like $1\/k$. A triangle wave is continuous, and its coefficients fall like $1\/k^2$. Sharp edges need high frequencies.

= Symmetry and other properties

Symmetry saves work. The coefficients of a real signal are conjugate symmetric, which means that $a_(-k) = a_k^*$. A real and even signal has real coefficients, so its series contains only cosines. A real and odd signal has purely imaginary coefficients, so its series contains only sines.

The coefficients depend linearly on the signal. Delaying the signal by $t_0$ multiplies $a_k$ by $e^(-j k omega_0 t_0)$, which changes the phases and leaves the magnitudes alone. Differentiating the signal multiplies $a_k$ by $j k omega_0$.

#theorem("Parseval's theorem for periodic signals")[The average power of a periodic signal equals the sum of the powers of its harmonics:
$ 1 / T integral_T |x(t)|^2 dif t = sum_(k=-oo)^oo |a_k|^2. $]

#example[The signal of Example 1 has average power $9 + 4 + 4 + 1 + 1 = 19$. The square wave of Example 2 has average power $1\/2$. Its DC component and first harmonic carry $1\/4 + 2\/pi^2 approx 0.453$, which is about 91% of the total.]

= Periodic inputs to LTI systems

If a periodic input with coefficients $a_k$ drives a stable LTI system, the output has the same period and has coefficients $a_k H(j k omega_0)$. An LTI system can strengthen, weaken or delay a harmonic, but it can never create a frequency that was absent from the input. New frequencies at the output of an amplifier are evidence of nonlinear distortion.

= Common mistakes

- A cosine of amplitude $A$ gives two coefficients of size $A\/2$, and not one of size $A$.
- Compute $a_0$ separately when the general formula would divide by $k$.
- Do not drop the factor $1\/T$ from the analysis equation.
