import os

import pytest
from ace_documents import arabic, chinese, english
from converting import counted, named, read
from lxml import etree

from arie.errors import ArieError


def sentences(record):
    return [record["text"][start:end] for start, end in record["sentences"]]


def roles(record):
    texts = {entity["id"]: entity["text"] for entity in record["entities"]}
    return {argument["role"]: texts[argument["entity"]] for argument in record["events"][0]["arguments"]}


@pytest.mark.skipif("ARIE_ACE_DTD" not in os.environ, reason="set ARIE_ACE_DTD to the LDC's apf.v5.1.1.dtd")
@pytest.mark.parametrize("make", [arabic, english, chinese])
def test_our_documents_are_valid(make):
    dtd = etree.DTD(os.environ["ARIE_ACE_DTD"])
    assert dtd.validate(etree.fromstring(make().apf)), dtd.error_log


def test_heads_and_sub_word_mentions(tmp_path):
    (record,), losses = read("ace", arabic().save(tmp_path))
    assert (record["id"], record["date"], record["source"]) == ("AR_20310409.0001", "2031-04-09", "newswire")
    assert [text for text, _ in named(record)] == ["شرطة", "تونس", "الصحفي", "ها"]
    pronoun = record["entities"][3]
    assert (pronoun["kind"], pronoun["same_as"], pronoun["subtype"]) == ("pronoun", "E1-1", "Government")
    assert f'START="{pronoun["start"]}" END="{pronoun["end"] - 1}">ها<' in arabic().apf
    assert record["relations"] == [
        {"type": "PART-WHOLE", "subtype": "Subsidiary", "head": "E1-1", "tail": "E2-1"}
    ]
    assert (
        roles(record) == {"Agent": "شرطة", "Person": "الصحفي"} and record["events"][0]["realis"] == "negated"
    )
    assert sentences(record) == ["لم تعتقل شرطة تونس الصحفي أمس.", "ووصل الوفد فاستقبلها."]
    assert counted(losses, "times and values left out") == counted(losses, "arguments left out") == 1


def test_extents_types_and_values_by_sentence(tmp_path, shell):
    arabic().save(tmp_path)
    first, second = shell(
        "arie convert --from ace . --extents --values --drop-subtypes entities --by-sentence"
    ).records
    assert named(first) == [("شرطة تونس", "ORG"), ("تونس", "GPE"), ("الصحفي", "PER"), ("أمس", "DATE")]
    assert roles(first)["Time"] == "أمس" and first["entities"][3]["value"] == {"iso": "2031-04-08"}
    assert named(second) == [("ها", "ORG")]


@pytest.mark.parametrize("spelling", ["&amp;amp;", "&amp;"])
def test_english_with_an_ampersand(tmp_path, spelling):
    apf = english().save(tmp_path) / "EN_20310409.0002.apf.xml"
    (record,), losses = read("ace", apf, english().apf.replace("&amp;amp;", spelling), values=True)
    assert roles(record) == {"Buyer": "Sand &amp; Sea", "Money": "$5 million"} and not counted(
        losses, "offsets"
    )
    assert sentences(record) == ["HOST", "Sand &amp; Sea will buy it. The price: $5 million."]
    assert record["events"][0]["realis"] == "potential" and record["entities"][1]["type"] == "MONEY"


def test_chinese_with_a_line_wrapped_inside_a_name(tmp_path):
    (record,), _ = read("ace", chinese().save(tmp_path))
    assert sentences(record) == ["代表团抵达北 京。", "记者在等候！"] and roles(record) == {
        "Destination": "北 京"
    }


def test_wrong_offsets_are_reported(tmp_path):
    (record,), losses = read("ace", arabic(shift=2).save(tmp_path))
    (report,) = [line for line in losses.lines() if line.startswith("E3-1 is 'الصحفي' but")]
    assert roles(record)["Person"] == "الصحفي" and "moved by -2" in report and ".apf.xml:25)" in report
    (record,), losses = read("ace", tmp_path, mismatch="drop")
    assert "Person" not in roles(record) and counted(losses, "; dropped") == 1
    with pytest.raises(ArieError, match=r"apf\.xml:25: E3-1 is"):
        read("ace", tmp_path, mismatch="refuse")


def test_the_last_pass_and_the_split_list(tmp_path):
    corpus, listed = tmp_path / "data", tmp_path / "dev.txt"
    arabic(shift=2).save(corpus / "Arabic/nw/1p")
    arabic().save(corpus / "Arabic/nw/adj")
    english().save(corpus / "English/bc/timex2norm")
    chinese().save(corpus / "Chinese/nw/adj")
    listed.write_text("\ufeffZH_20310409.0003\r\n\r\nAR_20310409.0001 \r\n")
    records, losses = read("ace", corpus, split_list=str(listed), mismatch="refuse")
    assert [record["id"][:2] for record in records] == ["ZH", "AR"] and counted(losses, "earlier passes") == 1
    with pytest.raises(ArieError, match=r"dev\.txt:1: ZH_20310409\.0003 is not in the corpus"):
        read("ace", corpus / "Arabic", split_list=str(listed))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('SYSTEM "apf.v5.1.1.dtd"', '[<!ENTITY name "تونس">]', "XML entities of its own"),
        (">تونس<", ">&name;<", "XML entities of its own"),
        ("</document>", "", r"xml:\d+: malformed XML"),
        ('REFID="E2-1"', 'REFID="E9-1"', r"xml:\d+: it refers to E9-1"),
        (' START="', ' START="x', r"xml:\d+: the offsets"),
    ],
)
def test_bad_annotations_are_refused(tmp_path, old, new, message):
    apf = arabic().save(tmp_path) / "AR_20310409.0001.apf.xml"
    with pytest.raises(ArieError, match=message):
        read("ace", apf, arabic().apf.replace(old, new))
