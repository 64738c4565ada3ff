#import "/template.typ": *
#show: lecture(4, "LTI Systems and Their Equations", chapter: [Chapter 2: Linear Time-Invariant Systems])

The impulse response determines an LTI system completely, so every property of the system can be read from it. We first learn to do so, and then find the impulse responses of systems that are given by differential or difference equations.

= Causality and stability from the impulse response

#theorem("causality of an LTI system")[An LTI system is causal if and only if its impulse response is zero for all negative time, that is, $h(t) = 0$ for $t < 0$, or $h[n] = 0$ for $n < 0$.]

The impulse arrives at time zero, and a causal system cannot respond before it is struck.

#theorem("stability of an LTI system")[An LTI system is BIBO stable if and only if its impulse response is absolutely integrable or, in discrete time, absolutely summable:
$ integral_(-oo)^oo |h(t)| dif t < oo quad "or" quad sum_(n=-oo)^oo |h[n]| < oo. $]

To see why, suppose that the input never exceeds $B$ in magnitude. The convolution integral then never exceeds $B$ times the area under $|h|$. Conversely, an input of size 1 whose sign matches that of the flipped impulse response makes the output equal that area, so the area must be finite.

#example[The system with $h(t) = e^(-3t) u(t)$ is causal, and it is stable because the area under $|h|$ is $1\/3$. The integrator has $h(t) = u(t)$, whose area is infinite, so it is unstable. The system with $h[n] = 2^n u[-n]$ is not causal, but it is stable, because its samples add up to 2.]

= The step response

#definition("step response")[The step response $s(t)$ of a system is its output when the input is the unit step. For an LTI system it is the running integral of the impulse response, and so the impulse response is its derivative:
$ s(t) = integral_(-oo)^t h(tau) dif tau, quad h(t) = (dif s) / (dif t). $]

A true impulse is hard to make in a laboratory, while a step needs only a switch. Engineers therefore often measure the step response and differentiate it.

= Differential equations

Circuits and mechanical systems are described by linear differential equations with constant coefficients. The equation alone does not fix the output; we also need initial conditions.

#definition("initial rest")[A system is at initial rest if its output is zero until its input first becomes nonzero. A linear differential or difference equation with constant coefficients, together with initial rest, describes a causal LTI system.]

The solution has two parts. The natural response, or homogeneous solution, solves the equation with zero input; it is made of exponentials $e^(s t)$ whose exponents are the roots of the characteristic equation. The forced response, or particular solution, has the same form as the input. In a stable system the natural response is a transient that dies away, and the forced response remains as the steady state.

#example[An RC circuit with input voltage $x$ and capacitor voltage $y$ obeys $R C y'(t) + y(t) = x(t)$. For a unit step, the forced response is 1 and the natural response is $A e^(-t \/ (R C))$. Initial rest requires $y(0) = 0$, so $A = -1$. The step response and its derivative, the impulse response, are
$ s(t) = (1 - e^(-t \/ (R C))) u(t), quad h(t) = 1 / (R C) e^(-t \/ (R C)) u(t). $]

#definition("time constant")[The time constant of a first-order system is the time in which its natural response falls by a factor of $e$. For the RC circuit it equals $R C$. The step response reaches 63% of its final value after one time constant, and more than 99% after five.]

#figure(
  plot(x: (0, 5.3), y: (0, 1.15), size: (9cm, 2.8cm), axes: ($t$, $s(t)$), xticks: ((1, $R C$), (3, $3 R C$), (5, $5 R C$)), yticks: (0.63, 1), graph(t => 1 - calc.exp(-t)), path((0, 0.632), (1, 0.632), (1, 0), colour: accent, dash: "dashed")),
  caption: [The step response of an RC circuit, as the capacitor charges.],
)

= Difference equations

#definition("difference equation")[A difference equation gives each output sample as a weighted sum of input samples and earlier output samples:
$ y[n] = sum_(k=0)^M b_k x[n - k] - sum_(k=1)^N a_k y[n - k]. $]

A difference equation is also a program, since it can be solved by recursion, one sample after another. It needs only three kinds of hardware: adders, constant multipliers and unit delays.

#example[To find the impulse response of $y[n] = 0.5 y[n-1] + x[n]$, put $x[n] = delta[n]$ and start from $y[-1] = 0$. Then $y[0] = 1$, $y[1] = 0.5$ and $y[2] = 0.25$. Each sample is half of the one before, so $h[n] = (0.5)^n u[n]$.]

#definition("FIR and IIR systems")[A finite impulse response (FIR) system has an impulse response with finitely many nonzero samples. An infinite impulse response (IIR) system has an impulse response that goes on for ever, which usually comes from feeding earlier outputs back.]

An FIR system is always stable, because a finite sum is finite. An IIR system often does the same job with far fewer coefficients, but it can be unstable.

#example[The moving average $y[n] = (x[n] + x[n-1] + x[n-2]) \/ 3$ is an FIR system whose impulse response is three samples of height $1\/3$. A savings account that obeys $y[n] = 1.01 y[n-1] + x[n]$ is an IIR system with $h[n] = (1.01)^n u[n]$, and it is unstable.]

= Common mistakes

- An impulse response that decays to zero does not guarantee stability. The sequence $h[n] = 1\/n$ for $n >= 1$ decays, but its sum diverges.
- Apply the initial conditions to the complete solution, and not to the natural response alone.
- A system that starts with stored energy is not linear, since zero input gives a nonzero output.
