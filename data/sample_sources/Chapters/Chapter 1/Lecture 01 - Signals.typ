#import "/template.typ": *
#show: lecture(1, "Signals", chapter: [Chapter 1: Signals and Systems])

The voltage from a microphone, the height of a tide and the daily price of wheat are all quantities that change and carry information. This course gives one set of tools for all of them. We begin with the words that describe signals and the few basic signals from which the rest are built.

= Continuous time and discrete time

#definition("signal")[A signal is a function of an independent variable, usually time, that carries information. A continuous-time signal $x(t)$ has a value at every real $t$. A discrete-time signal $x[n]$ is a sequence, and has a value only at each integer $n$.]

Round brackets always mean continuous time and square brackets always mean discrete time. A sequence is not zero between the integers; it is not defined there at all. We therefore draw it with stems.

#figure(
  [#plot(x: (0, 8), y: (-1, 1), axes: ($t$, $x(t)$), graph(t => calc.exp(-t / 5) * calc.cos(1.2 * t)))
   #plot(x: (0, 16.5), y: (-1, 1), axes: ($n$, $x[n]$), stems(range(17).map(n => calc.exp(-n / 10) * calc.cos(0.6 * n))))],
  caption: [A decaying oscillation in continuous time (left) and in discrete time (right).],
)

= Shifting, scaling and reversing time

The signal $x(t - t_0)$ with $t_0 > 0$ is a delayed copy of $x(t)$: its graph moves to the right, because everything happens $t_0$ seconds later. The signal $x(-t)$ is the time reversal of $x(t)$, like a recording played backwards. The signal $x(a t)$ is compressed when $a > 1$ and stretched when $0 < a < 1$. To sketch $x(a t - b)$, first shift by $b$ and then scale the time axis by $a$.

#example[Let $x(t)$ be a pulse that equals 1 for $0 <= t <= 2$ and is zero elsewhere. Then $x(2t - 4)$ equals 1 when $0 <= 2t - 4 <= 2$, that is, for $2 <= t <= 3$. The pulse is half as wide and starts at $t = 2$, not at $t = 4$.]

= Periodic signals

#definition("periodic signal")[A signal is periodic if there is a $T > 0$ such that $x(t + T) = x(t)$ for all $t$. The smallest such $T$ is the fundamental period, and $omega_0 = 2 pi \/ T$ is the fundamental frequency in radians per second.]

A sum of two continuous-time sinusoids is periodic exactly when the ratio of their periods is rational, and its period is then the least common multiple of the two. Discrete time holds a surprise: the sinusoid $cos(Omega n)$ is periodic only if $Omega \/ (2 pi)$ is a rational number, because the period must be a whole number of samples.

#example[The sequence $cos(3 pi n \/ 4)$ has $Omega \/ (2 pi) = 3 \/ 8$, so its fundamental period is 8 samples. The sequence $cos(n)$ never repeats, because $1 \/ (2 pi)$ is irrational.]

= Even and odd signals

#definition("even and odd signals")[A signal is even if $x(-t) = x(t)$, so that its graph is a mirror image about the vertical axis. A signal is odd if $x(-t) = -x(t)$.]

The cosine is even and the sine is odd. Every signal is the sum of an even part and an odd part, which are given by
$ x_e (t) = (x(t) + x(-t)) / 2, quad x_o (t) = (x(t) - x(-t)) / 2. $

= Energy and power

#definition("energy and power")[The energy of a signal is the integral of its squared magnitude over all time, and its average power is the energy per unit time in the long run:
$ E = integral_(-oo)^oo |x(t)|^2 dif t, quad P = lim_(T -> oo) 1 / (2T) integral_(-T)^T |x(t)|^2 dif t. $]

An energy signal has finite energy, and so has zero average power; a pulse that dies away is typical. A power signal has finite, nonzero average power, and so has infinite energy; a sinusoid is typical. For sequences, sums replace the integrals.

#example[The signal that equals $e^(-2t)$ for $t >= 0$ and is zero before has energy $integral_0^oo e^(-4t) dif t = 1\/4$, so it is an energy signal. The sinusoid $A cos(omega_0 t)$ has average power $A^2 \/ 2$, whatever its frequency, so it is a power signal.]

= The unit step and the unit impulse

#definition("unit step")[The unit step $u(t)$ equals 0 for $t < 0$ and 1 for $t > 0$. Multiplying a signal by $u(t)$ switches it on at time zero. The discrete step $u[n]$ equals 1 for $n >= 0$ and 0 otherwise.]

#definition("unit impulse")[The unit impulse $delta(t)$, also called the Dirac delta, is the limit of a pulse of area 1 as its width shrinks to zero. The discrete impulse $delta[n]$ equals 1 at $n = 0$ and 0 everywhere else.]

Think of the impulse as a hammer blow, so brief that only its total effect matters. The impulse is the derivative of the step, and the step is the running integral of the impulse.

#theorem("sifting property")[Integrating a signal against a shifted impulse picks out the value of the signal at the position of the impulse. If $x$ is continuous at $t_0$, then
$ integral_(-oo)^oo x(t) delta(t - t_0) dif t = x(t_0). $]

#example[The integral of $(t^2 + 1) delta(t - 3)$ over all time is $3^2 + 1 = 10$. The same integral taken from 0 to 2 is zero, because the impulse lies outside that interval.]

= Complex exponentials

Euler's formula, $e^(j theta) = cos theta + j sin theta$, links exponentials to sinusoids; engineers write $j$ for the square root of $-1$. The complex exponential $e^(s t)$ with $s = sigma + j omega$ oscillates at frequency $omega$ inside an envelope $e^(sigma t)$, which decays if $sigma < 0$ and grows if $sigma > 0$. A cosine is the sum of two complex exponentials that rotate in opposite directions, $cos(omega t) = (e^(j omega t) + e^(-j omega t)) \/ 2$, and this is all that a negative frequency means.

= Common mistakes

- The graph of $x(t + 2)$ moves to the left, not to the right. Ask at what time the argument is zero.
- The number written beside an impulse is its area, not its height.
- A signal can be neither an energy signal nor a power signal. The ramp $t u(t)$ is an example.
