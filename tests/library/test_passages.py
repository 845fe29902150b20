from hypothesis import given
from hypothesis import strategies as st

from litloop.library.passages import best_passages, split_passages
from litloop.works.text import Passage, Text

PIECES = (
    st.sampled_from(["It grew by 1.5 mm. ", "乳汁变了。", "\n", "x" * 400, "see Fig. A and "]) | st.text()
)


@given(st.lists(st.lists(PIECES, max_size=60).map("".join), max_size=3))
def test_passages_are_verbatim_and_cover_each_page(pages):
    passages = split_passages("k", Text(pages=tuple(pages), paged=True))
    for number, page in enumerate(pages, 1):
        own = [passage.text for passage in passages if passage.page == number]
        assert all(text in page and 0 < len(text) <= 1050 for text in own)
        assert "".join("".join(own).split()) == "".join(page.split())


def test_passages_end_with_sentences():
    page = "Growth was 1.5 mm, as Reed et al. Found in Fig. A of that long and careful study of rock. " * 40
    passages = split_passages("k", Text(pages=(page,)))
    assert len(passages) > 3
    assert all(passage.text.endswith("of rock.") and passage.page is None for passage in passages)


def test_the_best_passages_share_the_rarest_words():
    texts = ["The rock was wet.", "Lichens grew on the rock.", "The sea was calm.", "地衣生长得很慢。"]
    passages = [Passage(citekey="k", text=text) for text in texts]
    assert best_passages("What is the lichen on a rock?", passages, 5) == [passages[1], passages[0]]
    assert best_passages("地衣如何生长", passages, 5) == [passages[3]]
    assert best_passages("lichen", [], 5) == []
