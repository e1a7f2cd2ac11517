from annotation.guidelines import Line, changes, publish_guidelines
from annotation.models import Annotation, Role


def test_only_a_real_change_makes_a_version(project):
    publish_guidelines(project, "a\nb", None)
    publish_guidelines(project, "a\r\nb\r\n", None)
    publish_guidelines(project, "a\nc", None)
    assert project.guideline_version == 3
    assert changes(project, 3, since=2) == [Line("a", "kept"), Line("b", "removed"), Line("c", "added")]


def test_an_annotator_sees_a_change_once_and_labels_record_the_version_read(project, add_posts, member, turn):
    (first, second), client = add_posts(2), member(Role.ANNOTATOR)

    def read():
        return client.post("/p/forum/guidelines/read/").text

    assert "<ins>" not in read()
    publish_guidelines(project, "<b>new</b>", None)
    turn(client, {"item": first, "label": "harmful"})
    assert "<ins>&lt;b&gt;new&lt;/b&gt;</ins>" in read()
    assert "<ins>" not in read()
    turn(client, {"item": second, "label": "harmful"})
    assert list(Annotation.objects.order_by("id").values_list("guideline_version", flat=True)) == [1, 2]
