#import "/template.typ": *
#show: lecture(2, "System Properties", chapter: [Chapter 1: Signals and Systems])

An amplifier, a car's suspension and a program that smooths data all turn one signal into another. This lecture gives the six questions to ask of any such system. To show that a property holds, you must argue for every input. To show that it fails, one counterexample is enough.

= Systems and their interconnection

#definition("system")[A system is a rule that transforms an input signal $x$ into an output signal $y$. The output is also called the response of the system to that input.]

Large systems are built from small ones in three ways. In a cascade, or series connection, the output of one system is the input of the next. In a parallel connection, both systems receive the same input and their outputs are added. In a feedback connection, the output is led back and combined with the input.

#figure(chain($x(t)$, [Microphone], [Amplifier], [Loudspeaker], $y(t)$), caption: [A public address system is a cascade of three systems.])

= Linearity

#definition("linear system")[A system is linear if it obeys superposition: whenever $x_1$ produces $y_1$ and $x_2$ produces $y_2$, the input $a x_1 + b x_2$ produces $a y_1 + b y_2$, for all constants $a$ and $b$.]

Superposition combines two demands. Additivity says that the response to a sum is the sum of the responses. Homogeneity says that scaling the input scales the output by the same factor. Linearity lets us break a hard input into easy pieces, solve for each piece, and add the results. It also gives a quick test: a linear system must answer the zero input with the zero output.

#example[The system $y(t) = 2x(t) + 3$ is not linear, although its graph is a straight line, because the zero input gives the output 3. The squarer $y(t) = x(t)^2$ is not linear either, because doubling the input multiplies the output by four. The system $y(t) = t x(t)$ is linear, because $t (a x_1 + b x_2) = a t x_1 + b t x_2$.]

= Time invariance

#definition("time-invariant system")[A system is time-invariant if delaying the input only delays the output by the same amount: whenever $x(t)$ produces $y(t)$, the input $x(t - t_0)$ produces $y(t - t_0)$, for every $t_0$.]

A time-invariant system behaves tomorrow as it does today. To test for time invariance, compute two signals and compare them. First delay the input and pass it through the system. Then pass the original input through the system and delay the output. The two must agree for every input and every delay.

#example[For $y(t) = t x(t)$, the delayed input produces $t x(t - t_0)$, but the delayed output is $(t - t_0) x(t - t_0)$. These differ, so the system is time-varying. For $y(t) = x(2t)$, the two signals are $x(2t - t_0)$ and $x(2t - 2t_0)$, so time compression is also time-varying. The squarer gives $x(t - t_0)^2$ both ways, so it is time-invariant.]

A system that is both linear and time-invariant is called an LTI system. Most of this course is about LTI systems, because they describe many real devices well and can be analysed completely.

= Memory and causality

#definition("memoryless system")[A system is memoryless if its output at each time depends only on the input at that same time.]

A resistor is memoryless, since its voltage is proportional to the present current. A capacitor has memory, since its voltage depends on all the current that has flowed into it. A delay has memory too.

#definition("causal system")[A system is causal if its output at each time depends only on present and past values of the input, and never on future values.]

Any system that runs in real time must be causal, because it cannot react to something that has not yet happened. Noncausal systems are still useful when the whole signal has been recorded, as in editing audio or sharpening a photograph. Every memoryless system is causal.

#example[The first difference $y[n] = x[n] - x[n-1]$ is causal. The centred average $y[n] = (x[n-1] + x[n] + x[n+1]) \/ 3$ is not causal, because it needs the next sample. Time reversal, $y(t) = x(-t)$, is not causal, because $y(-1) = x(1)$.]

= Stability

#definition("BIBO stability")[A system is bounded-input bounded-output (BIBO) stable if every bounded input produces a bounded output. A signal is bounded if there is a finite number $B$ with $|x(t)| <= B$ for all $t$.]

A marble in a bowl is stable, since a small push causes a small motion. A pencil balanced on its point is not.

#example[The accumulator $y[n] = sum_(k=-oo)^n x[k]$ keeps a running total of its input. The unit step is bounded by 1, yet it produces $y[n] = (n + 1) u[n]$, which grows without limit. The accumulator is therefore unstable.]

#figure(
  [#plot(x: (-2.5, 6.5), y: (0, 7), axes: ($n$, $x[n]$), xticks: (0, 3, 6), yticks: (1,), stems((0, 0) + (1,) * 7, from: -2))
   #plot(x: (-2.5, 6.5), y: (0, 7), axes: ($n$, $y[n]$), xticks: (0, 3, 6), yticks: (1, 7), stems((0, 0) + range(1, 8), from: -2))],
  caption: [A bounded input (left) drives the output of the accumulator (right) without bound.],
)

= Invertibility

#definition("invertible system")[A system is invertible if distinct inputs always produce distinct outputs, so that the input can be recovered from the output. The system that recovers it is called the inverse system.]

The accumulator is invertible, and its inverse is the first difference, since $y[n] - y[n-1] = x[n]$. The squarer is not invertible, because it loses the sign of the input. An equaliser in a modem is an approximate inverse of the channel that distorted the signal.

= Common mistakes

- Linearity and time invariance are independent properties. The squarer has only the second, and $y(t) = t x(t)$ has only the first.
- Causality concerns the input alone. The system $y(t) = x(t) cos(t + 1)$ is causal, because the cosine is a known function and not a future input.
- One bounded input with a bounded output does not prove stability.
