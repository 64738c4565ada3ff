#import "/template.typ": *
#show: lecture(3, "Convolution", chapter: [Chapter 2: Linear Time-Invariant Systems])

Clap your hands once in a hall and record the echo. That one recording is enough to work out how any piece of music would sound there. The same is true of every linear time-invariant (LTI) system, and the calculation is called convolution.

= The impulse response

#definition("impulse response")[The impulse response of an LTI system, written $h[n]$ or $h(t)$, is its output when the input is a unit impulse.]

Every sequence is a sum of scaled and shifted impulses, one for each sample: $x[n] = sum_k x[k] delta[n - k]$. By time invariance, the impulse at time $k$ produces $h[n - k]$. By linearity, the output is the sum of these responses, each weighted by $x[k]$. The impulse response therefore determines the output for every input.

= The convolution sum

#definition("convolution")[Convolution is the operation that gives the output of an LTI system by adding up shifted copies of the impulse response, each weighted by a value of the input. For sequences it is the convolution sum
$ y[n] = (x * h)[n] = sum_(k=-oo)^oo x[k] h[n - k]. $]

Each input sample starts its own echo, and the output is all the echoes heard together. If $x$ has $N$ samples and $h$ has $M$ samples, their convolution has length $N + M - 1$. Its first sample falls at the sum of the two starting times. As a check on your arithmetic, the sum of the output samples must equal the sum of $x$ times the sum of $h$.

#example[Convolve $x = (1, 2, 3)$ with $h = (1, 1)$, both starting at $n = 0$. The first sample of $h$ contributes $(1, 2, 3, 0)$ and the second contributes the delayed copy $(0, 1, 2, 3)$. Adding them gives $y = (1, 3, 5, 3)$. The length is $3 + 2 - 1 = 4$, and the samples add up to $6 dot 2 = 12$, as they should.]

#example[Let the input be the unit step and let $h[n] = (1\/2)^n u[n]$. For $n >= 0$ the convolution sum is a finite geometric series,
$ y[n] = sum_(k=0)^n (1/2)^k = 2 - (1/2)^n, $
and the output is zero for $n < 0$. The output starts at 1 and climbs towards 2.]

= The convolution integral

In continuous time we cut the input into narrow pulses, treat each as an impulse, and let the sum become an integral.

#definition("convolution integral")[The output of a continuous-time LTI system with input $x(t)$ and impulse response $h(t)$ is the convolution integral
$ y(t) = (x * h)(t) = integral_(-oo)^oo x(tau) h(t - tau) dif tau. $]

The impulse response is flipped in this formula because $t - tau$ is the age of the input that arrived at time $tau$. The earliest inputs are the oldest, so they meet the latest part of the impulse response.

= Graphical convolution: flip and slide

To evaluate a convolution by hand, follow four steps.

+ Draw both signals against $tau$, and flip one of them to obtain $h(-tau)$.
+ Slide the flipped signal to the right by $t$ to obtain $h(t - tau)$.
+ Multiply the two signals and find the area under the product, which is $y(t)$.
+ Repeat for each range of $t$. The limits of integration are the ends of the overlap, and a new case begins whenever an edge of one signal passes an edge of the other.

#example[Convolve a rectangular pulse of height 1 on $0 <= t <= 1$ with itself. For $t < 0$ and for $t > 2$ the pulses do not overlap, so $y(t) = 0$. For $0 <= t <= 1$ they overlap from 0 to $t$, so $y(t) = t$. For $1 <= t <= 2$ they overlap from $t - 1$ to 1, so $y(t) = 2 - t$. Two equal rectangles convolve to a triangle.]

#figure(
  [#plot(x: (-1, 2), y: (0, 1.4), axes: ($tau$, none), xticks: ((-0.4, $t - 1$), (0.6, $t$), 1), path((0, 0), (0, 1), (1, 1), (1, 0)), path((-0.4, 0), (-0.4, 1.02), (0.6, 1.02), (0.6, 0), colour: accent, dash: "dashed"), note(1.35, 0.8, $x(tau)$), note(-0.5, 1.2, $h(t - tau)$))
   #plot(x: (-0.5, 2.5), y: (0, 1.4), axes: ($t$, $y(t)$), xticks: (0, 1, 2), yticks: (1,), path((-0.5, 0), (0, 0), (1, 1), (2, 0), (2.5, 0)))],
  caption: [The flipped pulse slides past the fixed one (left), and the area of overlap traces a triangle (right).],
)

#example[Let $x(t) = e^(-t) u(t)$ and $h(t) = e^(-2t) u(t)$. Both factors are nonzero only for $0 < tau < t$, so for $t >= 0$,
$ y(t) = integral_0^t e^(-tau) e^(-2(t - tau)) dif tau = e^(-2t) (e^t - 1) = e^(-t) - e^(-2t). $
The output is zero for $t < 0$.]

= Properties of convolution

#theorem("algebra of convolution")[Convolution is commutative, associative and distributive over addition:
$ x * h = h * x, quad (x * h_1) * h_2 = x * (h_1 * h_2), quad x * (h_1 + h_2) = x * h_1 + x * h_2. $]

Commutativity means that you may flip whichever signal is simpler. Associativity means that two LTI systems in cascade act as one system with impulse response $h_1 * h_2$, and that their order does not matter. Distributivity means that two LTI systems in parallel act as one system with impulse response $h_1 + h_2$.

#theorem("convolution with an impulse")[Convolving a signal with a unit impulse leaves it unchanged, and convolving it with a shifted impulse shifts it: $x(t) * delta(t - t_0) = x(t - t_0)$.]

= Common mistakes

- Convolution is not multiplication point by point. Each output value depends on many input values.
- The variable of integration is $tau$, and $t$ is held fixed. If $tau$ appears in your result, something has gone wrong.
- Convolution gives the output only for LTI systems. A nonlinear system also responds to an impulse, but that response does not predict anything else.
