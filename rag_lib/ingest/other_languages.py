"""Labels in other languages than English. A language that has its words for sheets here has those for answers too."""

import re

CERTAIN = {
    "lecture": "лекция лекции лекція vorlesung lezione lezioni lección wykład föreläsning forelesning hoorcollege "
    "luento přednáška előadás διάλεξη kuliah",
    "assignment": "задание задания дз задачи завдання übung uebung übungsblatt übungen aufgabenblatt hausaufgabe "
    "hausaufgaben tarea ejercicios exercices esercizi exercícios huiswerk opgaven zadania ödev tugas",
    "exam": "экзамен экзамены контрольная зачет зачёт іспит klausur klausuren probeklausur altklausur altklausuren "
    "nachklausur examen examens exámenes examenes esame esami exame exames tentamen tentamens tenta tentti eksamen "
    "egzamin kolokwium sınav sınavı sinav vize ujian vizsga zkouška εξετάσεις annales",
    "syllabus": "силлабус программа sylabus sílabo",
}
# Each is also a topic, as in "derivada parcial".
DOUBTFUL = {
    "lecture": "cours clase aula folien apuntes",
    "assignment": "blatt td tp devoir práctica",
    "exam": "prova provas parcial parciales partiel contrôle prüfung prueba toets тест тесты",
}
CHAPTER = {
    "chapter": "глава главы kapitel chapitre capítulo capitolo hoofdstuk rozdział",
    "week": "неделя тема woche semaine semana settimana tema",
}
SOLUTION = (
    "решение решения ответы відповіді lösung lösungen loesung loesungen antworten solución solucion soluciones "
    "respuestas resueltos resuelto réponses soluzione soluzioni risposte svolti solução soluções respostas resolução "
    "resolvidos oplossingen antwoorden rozwiązania rozwiązanie odpowiedzi çözüm çözümler çözümleri cevaplar cevapları "
    "jawaban pembahasan lösningar løsninger ratkaisut vastaukset řešení megoldás megoldások λύσεις απαντήσεις pauta"
)
PLAINLY_SOLUTION = (
    "musterlösung musterlösungen musterloesung lösungsvorschlag lösungsblatt corrigé corrigés corrige corriges "
    "solucionario gabarito gabaritos uitwerking uitwerkingen facit fasit lösningsförslag løsningsforslag"
)
NUMERALS = {
    f"{tens}{unit}": 10 * ten + one
    for ten, tens in enumerate(["", "十", "二十"])
    for one, unit in enumerate(["", *"一二三四五六七八九"])
    if ten or one
}
_COUNT = r"([一二三四五六七八九十]+|\d+)"
# For scripts that do not part their words with spaces, and for labels of several words. In order.
PHRASES = {
    r"[无無]答案|不[含带]答案|解答用紙|解答なし": " ",
    r"\b(ohne|sans|sin|senza|sem|без) (lös|corr|sol|resp|gab|отв|реш)\w+": " ",
    "答案|解答|题解|題解|正答|答え|정답|해답|답안|해설|풀이|เฉลย|คำตอบ"
    "|[إا]جاب[اة]ت?|الحلول|پاسخ|פתרו[נן]\\w*|תשובות"
    "|đáp án|dap an|lời giải|cevap anahtar.|उत्तरमाला": " answerkey ",
    # These are topics too, as in "analysis".
    r"解析$|解説|详解|詳解|(?<!\w)(حل|حلول|हल|उत्तर)(?!\w)": " solutions ",
    r"\b(td|tp|devoir|exercices?)(\W*\d*\W*)correction|\bcorrection(?=\W*(du |de )?(td|tp)\W*\d)": r"\1\2 corrigé",
    "期中(考试|考試|考)?|中間(試験|テスト)|중간고사": " midterm ",
    "期末(考试|考試|試験|テスト|考)|기말고사": " final exam ",
    rf"第?{_COUNT}[次回]?(小?测验|小?測驗|测试|測試|小テスト)": r" quiz \1 ",
    r"小测验?|小測驗?|小テスト|(テスト|测试|測試|시험)(?= ?\d)|퀴즈|แบบทดสอบ|בוחן": " quiz ",
    "考试|考試|试卷|試卷|试题|試題|真题|考卷|過去問|試験問題|시험 ?문제"
    "|기출|ข้อสอบ|امتحان|מבחן|परीक्षा|đề thi|kiểm tra": " exam ",
    rf"第?{_COUNT}[次回]?(作业|作業|宿題|課題)": r" homework \1 ",
    "作业|作業|习题|習題|练习题?|練習問題|宿題|演習問題"
    "|과제|숙제|연습 ?문제|การบ้าน|แบบฝึกหัด|واجب|תרגיל|bài tập": " homework ",
    rf"[第제] ?{_COUNT} ?[讲講课課回강]": r" lecture \1 ",
    rf"[第제] ?{_COUNT} ?[章장]": r" chapter \1 ",
    rf"第{_COUNT}[周週]|(\d+)주차": r" week \1\2 ",
    "教学大纲|课程大纲|課程大綱|シラバス|강의 ?계획서": " syllabus ",
    "讲义|講義|课件|課件|강의|محاضرة|הרצאה|bài giảng": " lecture ",
}
# What stands before a colon and an answer.
ANSWER_LABELS = (
    "Решение Ответ Відповідь Lösung Antwort Solución Respuesta Réponse Corrigé Soluzione Risposta Solução Resposta "
    "Oplossing Antwoord Rozwiązanie Odpowiedź Çözüm Cevap Jawaban Svar Lösning Vastaus Ratkaisu "
    "解 答 答案 解答 参考答案 "
    "正解 答え 정답 답 풀이 เฉลย ตอบ الحل الإجابة الجواب פתרון תשובה उत्तर"
)
_WORDS = {
    word for words in (*CERTAIN.values(), *DOUBTFUL.values(), *CHAPTER.values()) for word in words.split()
}


def has_label(name: str) -> bool:
    name = name.lower()
    return not _WORDS.isdisjoint(re.findall(r"[^\W\d_]+", name)) or any(
        re.search(each, name) for each in PHRASES
    )
