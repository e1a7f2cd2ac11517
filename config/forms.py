from django.forms.renderers import TemplatesSetting


class FormRenderer(TemplatesSetting):
    """Makes `{{ form }}` and `{{ field.as_field_group }}` use the site's own markup."""

    form_template_name = "form.html"
    field_template_name = "field.html"
