"""Lists of notices, in the columns of Retraction Watch's."""

HEADER = "Title,OriginalPaperDOI,RetractionDOI,RetractionDate,RetractionNature,Reason"


def watch(path, *rows):
    """Each row is a work's DOI, a kind of notice and a month of 2026."""
    lines = (f",{doi},10.5555/notice{month},2026-{month:02}-15,{kind},+Fraud;" for doi, kind, month in rows)
    path.write_text("\n".join([HEADER, ",10.5555/uncited,10.5555/n,2025-01-15,Retraction,", *lines, ""]))
    return path
