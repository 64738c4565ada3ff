"""Words that name no subject. Most single letters are not here, since they do: the z-transform, vitamin D."""

_ENGLISH = """
a an the this that these those some any each all both few more most other such no nor not only own same
i me my myself we our ours ourselves you your yours yourself yourselves he him his himself she her hers
herself it its itself they them their theirs themselves what which who whom when where why how
am is are was were be been being have has had having do does did doing can will should
and but if or because as until while so than then once too very just now here there again further
of at by for with about against between into through during before after above below to from up down
in out on off over under
s ll re ve ain aren couldn didn doesn don hadn hasn haven isn mightn mustn needn shan shouldn wasn weren
won wouldn
"""
_RUSSIAN = """
я меня мне мой моя ты тебя он его ему него ним нем она ее её ей ней нее мы нас вы вас вам они их них им
себя себе сам свою это этот эта эти этого этой этом эту тот того том тем такой такое такие весь все всё всех
всего всю кто что чего чем какой какая какие каких как где куда когда зачем почему сколько
быть был была было были будет есть может можно надо нельзя
и а но да или если чтобы чтоб потому хоть ни не нет ли же ж бы ну вот ведь даже уж уже еще ещё только тоже
так там тут здесь тогда потом теперь сейчас опять всегда иногда никогда почти совсем более больше
в во на с со к о об у за по из от до для без под над при про через после перед между
"""
ENGLISH_STOPWORDS = frozenset(_ENGLISH.split())
STOPWORDS = ENGLISH_STOPWORDS | frozenset(_RUSSIAN.split())
