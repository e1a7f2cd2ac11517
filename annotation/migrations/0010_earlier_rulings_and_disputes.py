from django.db import migrations

TRACE_RULINGS = """
    INSERT INTO annotation_labelchange
      (item_id, label_id, detail, previous_id, previous_detail, previous_origin, route, who, created, heard)
    SELECT ruling.item_id, ruling.label_id, ruling.detail, ruling.previous_id, '', '',
      CASE WHEN ruling.label_id IS NULL THEN 'cleared' ELSE 'ruling' END,
      coalesce(person.username, ''), ruling.created, 0
    FROM annotation_ruling ruling LEFT JOIN annotation_user person ON person.id = ruling.by_id
    ORDER BY ruling.id
"""
FILL_REVIEW_QUEUE = """
    INSERT INTO annotation_dispute (item_id, project_id, reason)
    SELECT item.id, item.project_id, CASE WHEN flags > 0 THEN 1 WHEN item.label_id IS NULL THEN 2 ELSE 3 END
    FROM annotation_item item JOIN (
      SELECT item_id, count(DISTINCT label_id) AS labels, sum(CASE WHEN flagged THEN 1 ELSE 0 END) AS flags
      FROM annotation_annotation answer WHERE answer.current GROUP BY item_id
    ) counted ON counted.item_id = item.id
    WHERE flags > 0 OR (labels > 1 AND item.needed = 0 AND item.origin IN ('', 'consensus'))
"""


class Migration(migrations.Migration):
    dependencies = [("annotation", "0009_consensus_and_review")]

    operations = [migrations.RunSQL([TRACE_RULINGS, FILL_REVIEW_QUEUE], migrations.RunSQL.noop)]
