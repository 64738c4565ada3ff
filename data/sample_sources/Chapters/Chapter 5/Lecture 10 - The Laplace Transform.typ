#import "/template.typ": *
#show: lecture(10, "The Laplace Transform", chapter: [Chapter 5: Laplace Analysis])

The Fourier transform cannot handle a signal that grows exponentially, so it cannot describe an unstable system. The Laplace transform removes this limit by allowing growing and decaying exponentials as building blocks. It also turns differential equations into algebra.

= Definition and region of convergence

#definition("Laplace transform")[The Laplace transform of a signal $x(t)$ is a function of the complex variable $s = sigma + j omega$ that generalises the Fourier transform:
$ X(s) = integral_(-oo)^oo x(t) e^(-s t) dif t. $]

It is the Fourier transform of $x(t) e^(-sigma t)$, where the extra factor can tame a growing signal. Setting $s = j omega$ gives back the Fourier transform, provided that the integral converges on the imaginary axis.

#definition("region of convergence")[The region of convergence (ROC) of a Laplace transform is the set of values of $s$ for which its integral converges absolutely. A transform is specified only when both its formula and its ROC are given.]

#example[The right-sided signal $e^(-a t) u(t)$ has the transform $1 \/ (s + a)$ with ROC $"Re"(s) > -a$. The left-sided signal $-e^(-a t) u(-t)$ has the same formula, with ROC $"Re"(s) < -a$. Only the ROC tells the two signals apart.]

#definition("poles and zeros")[The poles of a rational transform are the roots of its denominator, where it becomes infinite. Its zeros are the roots of its numerator, where it vanishes. Common factors are cancelled first.]

The ROC is a vertical strip or half-plane, and it never contains a pole. For a right-sided signal it lies to the right of the rightmost pole. For a left-sided signal it lies to the left of the leftmost pole. For a two-sided signal it is a strip between two poles, if it exists at all.

= Pairs and properties

#figure(
  table(columns: 4, table.header[Name][Signal][Laplace transform][ROC],
    [Impulse], $delta(t)$, $1$, [all $s$],
    [Step], $u(t)$, $1 \/ s$, $"Re"(s) > 0$,
    [Ramp], $t u(t)$, $1 \/ s^2$, $"Re"(s) > 0$,
    [Exponential], $e^(-a t) u(t)$, $1 \/ (s + a)$, $"Re"(s) > -a$,
    [Repeated pole], $t e^(-a t) u(t)$, $1 \/ (s + a)^2$, $"Re"(s) > -a$,
    [Cosine], $cos(omega_0 t) u(t)$, $s \/ (s^2 + omega_0^2)$, $"Re"(s) > 0$,
    [Sine], $sin(omega_0 t) u(t)$, $omega_0 \/ (s^2 + omega_0^2)$, $"Re"(s) > 0$,
  ),
  caption: [Common Laplace transform pairs.],
)

The Laplace transform is linear. A delay of $t_0$ multiplies the transform by $e^(-s t_0)$. Multiplying the signal by $e^(-a t)$ replaces $s$ by $s + a$. Differentiation multiplies the transform by $s$, and integration divides it by $s$. Convolution of two signals becomes the product of their transforms.

= Inversion by partial fractions

To find an inverse Laplace transform, write the function as a sum of terms that appear in the table. This is called a partial fraction expansion. For a simple pole, the cover-up method gives the coefficient: cover that pole's factor in the denominator, and evaluate what remains at the pole. A double pole needs two terms, one over $s + a$ and one over $(s + a)^2$. If the degree of the numerator is not less than that of the denominator, divide the polynomials first.

#example[Invert $X(s) = (s + 3) \/ ((s + 1)(s + 2))$ with ROC $"Re"(s) > -1$. Covering $s + 1$ and putting $s = -1$ gives 2. Covering $s + 2$ and putting $s = -2$ gives $-1$. Hence
$ X(s) = 2 / (s + 1) - 1 / (s + 2). $
The ROC lies to the right of both poles, so $x(t) = (2 e^(-t) - e^(-2t)) u(t)$.]

#figure(
  plot(x: (-4, 1.5), y: (-1, 1), size: (7cm, 2.6cm), axes: ($sigma$, $j omega$), xticks: (-3, -2, -1), pole(-1, 0), pole(-2, 0), note(-3, 0, circle(radius: 3pt, stroke: accent)), path((-1, -1), (-1, 1), dash: "dashed"), note(0.7, 0.6, [ROC])),
  caption: [The poles (crosses) and the zero (circle) of Example 2. The ROC lies to the right of the dashed line.],
)

= Solving differential equations with initial conditions

#definition("unilateral Laplace transform")[The unilateral, or one-sided, Laplace transform integrates only from just before time zero to infinity. Its derivative rule includes the initial condition: the transform of $y'(t)$ is $s Y(s) - y(0^-)$.]

To solve a differential equation, transform both sides, solve for $Y(s)$ by algebra, and invert. The part of the solution caused by the initial conditions is the zero-input response, and the part caused by the input is the zero-state response.

#example[Solve $y'(t) + 2 y(t) = 4 u(t)$ with $y(0^-) = 1$. Transforming gives $s Y(s) - 1 + 2 Y(s) = 4\/s$, so
$ Y(s) = (s + 4) / (s (s + 2)) = 2 / s - 1 / (s + 2). $
Therefore $y(t) = 2 - e^(-2t)$ for $t >= 0$.]

#theorem("final value theorem")[If all the poles of $s X(s)$ lie in the open left half-plane, the value at which a causal signal settles is $lim_(t -> oo) x(t) = lim_(s -> 0) s X(s)$.]

In Example 3, $s Y(s)$ tends to 2 as $s$ tends to zero, which is indeed the final value. The initial value theorem is its companion: if there is no impulse at the origin, $x(0^+)$ is the limit of $s X(s)$ as $s$ tends to infinity.

= Common mistakes

- The factor $s + 2$ gives a pole at $-2$, and not at 2.
- The final value theorem fails for a signal that oscillates or grows. For $sin(t) u(t)$ it gives 0, although the sine never settles.
