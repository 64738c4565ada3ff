#import "/template.typ": *
#show: lecture(11, "Transfer Functions and Feedback", chapter: [Chapter 5: Laplace Analysis])

A few points in the complex plane tell us whether a system is stable, how fast it responds and whether it rings. In this lecture we learn to read those points, and then to move them with feedback.

= The transfer function

#definition("transfer function")[The transfer function $H(s)$ of an LTI system, also called the system function, is the Laplace transform of its impulse response. It equals the ratio $Y(s) \/ X(s)$ of the output transform to the input transform when the system starts at rest.]

To obtain the transfer function from a differential equation, replace each derivative by a factor of $s$. The transfer functions of systems in cascade multiply, and those of systems in parallel add. For a stable system, $H(0)$ is the DC gain, which is the final value of the step response.

#example[The causal system $y'' + 5 y' + 6 y = x' + x$ has the transfer function
$ H(s) = (s + 1) / (s^2 + 5s + 6) = 2 / (s + 3) - 1 / (s + 2). $
It has a zero at $-1$ and poles at $-2$ and $-3$. Its impulse response is $(2 e^(-3t) - e^(-2t)) u(t)$, and its DC gain is $1\/6$.]

= Poles and stability

Each pole $p$ contributes a term $e^(p t)$ to the impulse response. The real part of the pole sets the rate of decay or growth, and the imaginary part sets the frequency of oscillation. The pole closest to the imaginary axis decays most slowly, so it is called the dominant pole.

#theorem("stability from poles")[A causal system with a proper rational transfer function is BIBO stable if and only if all its poles lie in the open left half of the $s$-plane, that is, they all have negative real parts.]

A pole in the right half-plane gives a response that grows exponentially. A system with simple poles on the imaginary axis, and none to the right of it, is called marginally stable. Its impulse response neither grows nor decays, but it is not BIBO stable, because an input at the frequency of the pole makes the output grow without bound.

= Second-order systems

A mass on a spring with a damper, and a circuit with a resistor, an inductor and a capacitor, both have a transfer function of the form
$ H(s) = omega_n^2 / (s^2 + 2 zeta omega_n s + omega_n^2). $
The natural frequency $omega_n$ is the frequency at which the system would oscillate without damping.

#definition("damping ratio")[The damping ratio $zeta$ measures how quickly the oscillations of a second-order system die out. The system is underdamped if $0 < zeta < 1$, critically damped if $zeta = 1$, and overdamped if $zeta > 1$.]

An underdamped system has a pair of complex poles, and its step response overshoots and rings. An overdamped system has two real poles and creeps towards its final value. Critical damping gives the fastest response that does not overshoot. The overshoot of an underdamped system, as a fraction of the final value, is $exp(-pi zeta \/ sqrt(1 - zeta^2))$. When the damping is light, the gain has a tall peak near the natural frequency, which is called resonance.

#figure(
  plot(x: (0, 14), y: (0, 1.6), size: (10cm, 3cm), axes: ($omega_n t$, none), xticks: (4, 8, 12), yticks: (1,),
    graph(t => 1 - calc.exp(-0.2 * t) * (calc.cos(0.9798 * t) + 0.2041 * calc.sin(0.9798 * t))),
    graph(t => 1 - calc.exp(-t) * (1 + t), colour: accent),
    graph(t => 1 - 1.0774 * calc.exp(-0.2679 * t) + 0.0774 * calc.exp(-3.7321 * t), colour: luma(90), dash: "dashed"),
    note(5.1, 1.5, $zeta = 0.2$), note(3.2, 1.06, $zeta = 1$), note(4.6, 0.48, $zeta = 2$)),
  caption: [Step responses of underdamped, critically damped and overdamped systems.],
)

#example[For $H(s) = 25 \/ (s^2 + 6s + 25)$ we read $omega_n = 5$ and $zeta = 0.6$. The poles are $-3 plus.minus 4j$, so the system is underdamped and rings at 4 radians per second. Its step response overshoots by about 9.5%.]

= Feedback

#definition("negative feedback")[In negative feedback, the output is measured and subtracted from the desired value, and the resulting error drives the system. With $G(s)$ in the forward path and $F(s)$ in the return path, the closed-loop transfer function is
$ Q(s) = G(s) / (1 + G(s) F(s)). $]

The formula follows from solving $Y = G (X - F Y)$ for $Y$. A thermostat and a car's cruise control both work in this way. Feedback has three main benefits: it makes a system less sensitive to changes in its parts, it rejects disturbances, and it can stabilise an unstable system. When the loop gain $G F$ is large, $Q$ is close to $1\/F$ and hardly depends on $G$ at all.

#example[The system $1 \/ (s - 2)$ is unstable. Put it after an amplifier of gain $K$, and close the loop with $F(s) = 1$. Then $Q(s) = K \/ (s - 2 + K)$, whose pole is at $2 - K$. The loop is stable for every $K > 2$.]

The steady-state error is the difference that remains between the desired value and the output after the transients have died away. For a stable loop with $F(s) = 1$ and a unit step input, it equals $1 \/ (1 + G(0))$. A higher gain makes this error smaller, and an integrator in the forward path removes it altogether.

Feedback can also destroy stability. With enough gain and delay around the loop, the correction arrives so late that it reinforces the error. The howl of a microphone held near its loudspeaker is an unstable feedback loop.

= Common mistakes

- Zeros do not decide stability. A system with a zero in the right half-plane can be perfectly stable.
- The poles of the closed loop are the roots of $1 + G(s) F(s) = 0$, and not the poles of $G(s)$.
- The left half-plane rule assumes causality. In general, a system is stable when the ROC of its transfer function includes the imaginary axis.
