"""A variant's question, answer and solution as plain text or HTML."""

import html
import math
import re
from string import ascii_uppercase

from regviz.figures.calculation.terms import TableTerm, format_line, format_term
from regviz.i18n import (
    Language,
    Message,
    create_message,
    create_number_message,
    format_number,
    join_messages,
    translate_text,
)
from regviz.teaching.exercises.definition import Variant


def get_option_letter(number: float) -> str:
    """Return A for option 1, B for option 2, and so on."""
    return ascii_uppercase[int(number) - 1]


def describe_question(variant: Variant) -> Message:
    """Return the question, with its tolerance if the answer is a computed number."""
    if variant.options or variant.goal or variant.is_answer_in_table:
        return variant.question
    tolerance = create_message("Answer to within ±{tolerance}.", tolerance=variant.tolerance)
    return join_messages(" ", [variant.question, tolerance])


def describe_answer(variant: Variant) -> Message:
    if variant.options:
        return create_message("The answer is {answer}.", answer=get_option_letter(variant.answer))
    if variant.goal:
        return create_message("One value that meets the goal is {answer}.", answer=variant.answer)
    decimal_count = 1 - math.floor(math.log10(variant.tolerance))
    answer = create_number_message(round(variant.answer, decimal_count), "9")
    return create_message("The answer is {answer}.", answer=answer)


def protect_formulas(text: str) -> str:
    """Use no-break spaces around operators and before m², so that a formula stays on one line."""
    return re.sub(r" (?=[=+−] |m²)|(?<= [=+−]) ", "\N{NO-BREAK SPACE}", text)


def format_options(variant: Variant, language: Language) -> list[str]:
    return [
        f"{get_option_letter(number)}. {translate_text(option, language)}"
        for number, option in enumerate(variant.options, 1)
    ]


def format_table_rows(variant: Variant, language: Language) -> list[list[str]]:
    return [
        [translate_text(label, language), *(format_number(value, language) for value in values)]
        for label, values in variant.table
    ]


def format_question(variant: Variant, language: Language) -> str:
    """Return the question, its table and its options as lines of plain text."""
    rows = [
        f"{label}: {'; '.join(cells)}" for label, *cells in format_table_rows(variant, language)
    ]
    return "\n".join(
        [
            translate_text(describe_question(variant), language),
            *rows,
            *format_options(variant, language),
        ]
    )


def format_question_html(variant: Variant, language: Language) -> str:
    """Return the question and its table, in the subset of HTML that Qt also renders."""
    rows = "".join(
        f'<tr><th align="left">{html.escape(label)}</th>'
        + "".join(f'<td align="right" width="38">{cell}</td>' for cell in cells)
        + "</tr>"
        for label, *cells in format_table_rows(variant, language)
    )
    style = "border-collapse: collapse; margin-top: 8px"
    table = f'<table border="1" cellpadding="4" style="{style}">{rows}</table>'
    question = html.escape(protect_formulas(translate_text(describe_question(variant), language)))
    return f"<p>{question}</p>{rows and table}"


def format_solution(variant: Variant, language: Language) -> list[str]:
    """Return the lines of the worked solution as plain text, with one for each row of a table."""
    lines = []
    for line in variant.solution:
        label = translate_text(line.label, language)
        match line.equations:
            case ():
                lines.append(label)
            case ((TableTerm(headers, rows),),):
                lines.append(f"{label}:")
                lines += [
                    "  |  ".join(format_term(cell, language) for cell in row)
                    for row in (headers, *rows)
                ]
            case _:
                lines.append(format_line(line, language))
    return lines
