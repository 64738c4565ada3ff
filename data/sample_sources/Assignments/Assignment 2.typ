#import "/template.typ": *
#show: paper("Assignment 2", subtitle: [Convolution and LTI systems. Covers Lectures 3 and 4. Due on February 19, 2027.])

#problem([An LTI system has the impulse response $h = (1, -1, 2)$ and the input $x = (2, 1, 3)$. Both sequences start at $n = 0$.],
  part[How many samples long is the convolution $y = x * h$?][The length is $3 + 3 - 1$.][5],
  part[Use the convolution sum to compute the output.][Add the shifted copies $(2, -2, 4, 0, 0)$, $(0, 1, -1, 2, 0)$ and $(0, 0, 3, -3, 6)$. The samples of the result add up to $6 dot 2 = 12$.][$y = (2, -1, 6, -1, 6)$],
)

#problem([The input $x(t)$ equals 1 for $0 <= t <= 3$, and the impulse response $h(t)$ equals 2 for $0 <= t <= 1$. Both are zero elsewhere. Use graphical convolution to sketch the output.
  #figure([#plot(x: (-0.5, 4), y: (0, 2.3), size: (5cm, 1.8cm), axes: ($t$, $x(t)$), xticks: (1, 2, 3), yticks: (1,), path((0, 0), (0, 1), (3, 1), (3, 0))) #plot(x: (-0.5, 4), y: (0, 2.3), size: (5cm, 1.8cm), axes: ($t$, $h(t)$), xticks: (1, 2, 3), yticks: (2,), path((0, 0), (0, 2), (1, 2), (1, 0)))], caption: [The input and the impulse response.])],
  part[Find the largest value of the output.][For $1 <= t <= 3$ the short pulse lies wholly inside the long one, and the area of the product is $2 dot 1$. The output is a trapezoid.][2],
  part[Find the output for $3 <= t <= 4$.][The pulses overlap from $t - 1$ to 3, and their product has height 2.][$y(t) = 8 - 2t$],
)

#problem([An LTI system has the impulse response $h(t) = e^(-4t) u(t)$.],
  part[Use the convolution integral to find the output for the input $x(t) = e^(-t) u(t)$.][For $t >= 0$, the integral $integral_0^t e^(-tau) e^(-4(t - tau)) dif tau$ equals $e^(-4t) (e^(3t) - 1) \/ 3$.][$y(t) = (e^(-t) - e^(-4t)) u(t) \/ 3$],
  part[Find the step response of the system.][The step response is the integral of $e^(-4 tau)$ from 0 to $t$.][$s(t) = (1 - e^(-4t)) u(t) \/ 4$],
)

#problem([A system at initial rest obeys the difference equation $y[n] = -0.8 y[n-1] + 2 x[n]$.],
  part[Find its impulse response by recursion.][The recursion gives $2, -1.6, 1.28$, and each further sample is $-0.8$ times the one before.][$h[n] = 2 (-0.8)^n u[n]$],
  part[Show that the system is stable by computing the sum of $|h[n]|$.][The geometric series adds up to $2 \/ (1 - 0.8)$, which is finite.][10],
)

#problem([A system at initial rest obeys the differential equation $y'(t) + 5 y(t) = 10 x(t)$, with time in seconds.],
  part[Find its time constant.][The natural response is $A e^(-5t)$, which falls by a factor of $e$ in $1\/5$ of a second.][0.2 s],
  part[Find its step response from the natural and forced responses.][The forced response is $10\/5 = 2$. The condition $y(0) = 0$ gives $A = -2$.][$s(t) = 2 (1 - e^(-5t)) u(t)$],
)
