#import "/template.typ": *
#show: paper("Assignment 1", subtitle: [Signals and system properties. Covers Lectures 1 and 2. Due on February 5, 2027.])

#problem([Find the fundamental period of each periodic signal.],
  part[The continuous-time signal $x(t) = cos(4 pi t) + sin(6 pi t)$.][The two terms have periods $1\/2$ and $1\/3$. The least common multiple of these is 1.][$T = 1$],
  part[The discrete-time signal $x[n] = cos(5 pi n \/ 6)$.][Here $Omega \/ (2 pi) = 5\/12$, which is in lowest terms.][$N = 12$],
)

#problem([The triangular pulse in the figure is $x(t) = t$ for $0 <= t <= 2$, and is zero elsewhere.
  #figure(plot(x: (-1, 3), y: (0, 2.3), size: (6cm, 2.2cm), axes: ($t$, $x(t)$), xticks: (1, 2), yticks: (2,), path((-1, 0), (0, 0), (2, 2), (2, 0), (3, 0))), caption: [The triangular pulse.])],
  part[Sketch the shifted and scaled signal $x(2t + 2)$. At what time does the pulse start?][The pulse occupies $0 <= 2t + 2 <= 2$, that is, $-1 <= t <= 0$, where it rises from 0 to 2.][$t = -1$],
  part[Find the energy of $x(t)$.][The energy is $integral_0^2 t^2 dif t = 8\/3$.][$E = 8\/3$],
  part[Find the value of the even part of $x(t)$ at $t = 1$.][The even part is $(x(1) + x(-1)) \/ 2 = (1 + 0) \/ 2$.][$1\/2$],
)

#problem([Use the sifting property of the unit impulse to evaluate each integral.],
  part[$integral_(-oo)^oo (t^3 - 2t) delta(t - 2) dif t$][The impulse picks out the value at $t = 2$, which is $8 - 4$.][4],
  part[$integral_0^5 e^(-t) delta(t + 1) dif t$][The impulse is at $t = -1$, outside the interval of integration.][0],
)

#problem([Decide whether each system has the property named, and justify your decision.],
  part[Is the system $y(t) = x(t) cos(3t)$ linear?][The input $a x_1 + b x_2$ gives $a x_1 cos(3t) + b x_2 cos(3t) = a y_1 + b y_2$, so superposition holds.][Yes, it is linear.],
  part[Is the system $y(t) = x(t) cos(3t)$ time-invariant?][A delayed input gives $x(t - t_0) cos(3t)$, while the delayed output is $x(t - t_0) cos(3t - 3t_0)$. These differ.][No, it is time-varying.],
  part[Is the system $y[n] = x[2n]$ causal?][The output $y[1] = x[2]$ depends on a future input.][No, it is not causal.],
)

#problem([This problem concerns bounded signals and BIBO stability.],
  part[Show that $y[n] = 3 x[n] - 2 x[n-1]$ is stable by finding the largest possible value of $|y[n]|$ when $|x[n]| <= 1$.][The triangle inequality gives $|y[n]| <= 3 + 2$, and an input that alternates between 1 and $-1$ reaches this bound.][5],
  part[Find the average power of the bounded signal $x(t) = 2 + 6 cos(5t)$.][The square is $4 + 24 cos(5t) + 36 cos^2(5t)$, whose terms average to 4, 0 and 18.][$P = 22$],
)
