import csv

import pytest

from postag.errors import InputError
from postag.formats import read_corpus, write_corpus

SENTENCES = [[("the", "D"), ("dog", "N")], [("go", "V")]]


@pytest.mark.parametrize("extension", ["", ".csv"])
@pytest.mark.parametrize(
    "text",
    [
        "word,tag\nthe,D\ndog,N\n\ngo,V\n",
        "the,D\ndog,N\n\ngo,V\n",
        "POS;Lemma;Token\nD;a,b;the\nN;;dog\n;;\nV;;go",
        '"word","tag"\n"the","D"\n"dog","N"\n"",""\n"go","V"\n',
        "My corpus, 2024\n\nword,tag\nthe,D\ndog,N\n,\ngo,V\n",
        "sep=;\nword;tag\nthe;D\ndog;N\n\ngo;V\n",
        "word, tag\nthe, D\ndog, N\n\ngo, V\n",
        "word,tag,\nthe ,D,\ndog,N,\n,,\ngo,V,\n",
        "sentence_id,word,tag\n1,the,D\n1,dog,N\n2,go,V\n",
        "Sentence #,Word,POS\nSentence: 1,the,D\n,dog,N\nSentence: 2,go,V\n",
        "sentence,word,tag\n\uff11,the,D\n1,dog,N\n2,go,V\n",
        "id,word,tag\n7,the,D\n7,dog,N\n8,go,V\n",
        "id,word,tag\n1,the,D\n2,dog,N\n\n1,go,V\n",
        'word,tag,note\nthe,D,"two\n\nlines"\ndog,N\n\ngo,V,\n',
        'id,word,tag,note\n7,the,D,5" nail\n7,dog,N,\n8,go,V,\n',
        "word,tag\nthe,D\ndog,N\nword,tag\ngo,V\n",
        "id,word,tag\n1,the,D\n2,dog,N\n1,go,V\n",
        "Satz,Wort,Tag\n1,the,D\n1,dog,N\n2,go,V\n",
        "Satz,Wort,Tag\n1,the,D\n,dog,N\n2,go,V\n",
        "Wort,Tag,Satz\nthe,D,1\ndog,N,1\ngo,V,2\n",
        "utterance,word,tag\nab,the,D\nab,dog,N\ncd,go,V\n",
        "doc,sentence,word,tag\na,1,the,D\na,1,dog,N\nb,1,go,V\n",
        "Text,Sentence,Word,Tag\na,1,the,D\na,1,dog,N\nb,1,go,V\n",
        "row,sentence,word,tag\n1,1,the,D\n2,1,dog,N\n3,2,go,V\n",
        "page,word,tag\n1,the,D\n2,dog,N\n\n2,go,V\n",
        "Word,POS,Tag\nthe,D,O\ndog,N,B-geo\n\ngo,V,O\n",
        "word,pos,tag\nthe,1,D\ndog,2,N\ngo,1,V\n",
    ],
)
def test_spreadsheets_as_people_save_them(read, text, extension):
    assert read(text, f"sheet{extension}") == SENTENCES


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a", "the\tD\ndog\tN\n\ngo\tV\n"),
        ("a", '"Word"\t"Tag"\n"the"\t"D"\n"dog"\t"N"\n\t\n"go"\t"V"\n'),
        ("a", "# sent_id = 1\nthe\tD\ndog\tN\n\n# sent_id = 2\ngo\tV\n"),
        ("a.tsv", "word;tag\nthe;D\ndog;N\n\ngo;V\n"),
        ("a.tsv", "1\tthe\tD\n1\tdog\tN\n2\tgo\tV\n"),
        ("a.tsv", "1\tthe\tD\n2\tdog\tN\n\n1\tgo\tV\n"),
        ("a", "-DOCSTART- -X- O\n\nthe D B-NP\ndog N I-NP\n\ngo V B-VP\n"),
    ],
)
def test_tabs_and_spaces(read, name, text):
    assert read(text, name) == SENTENCES


def test_odd_words_are_ordinary(read):
    pairs = [("word", "NN"), ('"', "P"), ("#", "#"), ('"hi"', "X"), ("NA", "N"), ("a b", "N")]
    assert read("".join(f"{word}\t{tag}\n" for word, tag in pairs), "a.tsv") == [pairs]
    assert read('word\ttag\n""""\tP\n', "a.tsv") == [[('"', "P")]]


@pytest.mark.parametrize("first", ["word,n", "word,SB", "word,subst", "Oh,INTERJ", "Oh,interj"])
def test_a_first_word_with_a_rare_tag_is_no_header(read, first):
    assert read(f"{first}\na,det\nb,subst\nc,vb\n", "a.csv")[0][0] == tuple(first.split(","))


def test_columns_by_name_or_number(read):
    text = "Nr,Wortart,Wort\n1,D,the\n2,N,dog\n\n1,V,go\n"
    assert read(text, "a.csv", column="wortart", word_column="WORT") == SENTENCES
    assert read("the D B-NP\ndog N I-NP\n", column=3) == [[("the", "B-NP"), ("dog", "I-NP")]]
    assert read("D,the\n", "a.csv", word_column=2) == [[("the", "D")]]
    assert read("form,upos,xpos\na,DET,DT", column="xpos") == [[("a", "DT")]]
    assert read("form,upos\na,DET", column="xpos") == [[("a", None)]]


def test_empty_cells_are_not_annotated(read):
    assert read("word,tag\na,\nb,_\nc,N") == [[("a", None), ("b", None), ("c", "N")]]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("word,tag\na,D\n", {"column": "class"}, ":1: there is no column 'class'.*'word', 'tag'"),
        ("word,tag\na,D\n", {"column": 9}, ":1: there is no column '9'"),
        ("word,tag\n1,000,NUM\n", {}, ":2: the table has 2 columns, but '1,000,NUM' has 3"),
        ("My corpus\na,D\nb,N\n", {}, ":1: the table has 2 columns, but 'My corpus' has 1"),
        ("word,tag\n,N\n", {}, ":2: column 1 has no word"),
        ('word,tag\n",P\na,D\n', {}, ":2: not CSV"),
        ('word,tag\n",P\na,D\n",P\n', {}, ":2: a quoted cell runs past its line"),
        ("id,text\n1,The old dog runs.\n", {}, ":1: column 2 holds running text"),
        ("text,label\nGreat movie,pos\nI hated it,neg\n", {}, ":1: column 1 holds running text"),
        ("Lexem,Klasse\na,D\nb,N\nc,V\n", {}, ":1: this row looks like a header"),
        ("LEXEM,KLASSE\na,D\nb,N\n", {}, ":1: this row looks like a header"),
        ("Sana;Luokka\na;det\nb;subst\nc;verbi\n", {}, ":1: this row looks like a header"),
        ("字,类别\n我,r\n走,v\n", {}, ":1: this row looks like a header"),
        ("Lause,Sana,Luokka\n1,a,D\n1,b,N\n", {}, ":1: this row looks like a header"),
        ("word,category\nthe,det\n", {}, ":1: name the tags' column .*'word', 'category'"),
        ("Word,Gloss,Category\nna,1SG,PRO\n", {}, ":1: name the tags' column with --column"),
        ("Mot;Catégorie\nle;det\n", {}, ":1: name the tags' column"),
        ("WORT,WORTART\nder,D\n", {}, ":1: name the tags' column"),
        ("词,词性\n我,代词\n", {}, ":1: name the tags' column"),
        ("Satz,Wort,Wortart\n1,der,D\n", {}, ":1: name the tags' column"),
        ("word,pos,tag\na,DET,DT\n", {}, ":1: the tags could be in 'tag' or 'pos'; .*--column"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(read, text, options, message):
    with pytest.raises(InputError, match=f"a.csv{message}"):
        read(text, "a.csv", **options)


def test_csv_holds_no_formula_and_reads_back(tmp_path):
    sentences = [[(word, "-LRB-") for word in ["=1+1", "@home", "+", "-2", "'=x", "'s", "\t=1"]]]
    write_corpus(sentences, tmp_path / "a.csv")
    rows = csv.reader((tmp_path / "a.csv").read_text().split("\n"))
    assert not any(cell.startswith(tuple("=+-@\t")) for row in rows for cell in row)
    assert list(read_corpus(tmp_path / "a.csv")) == sentences
