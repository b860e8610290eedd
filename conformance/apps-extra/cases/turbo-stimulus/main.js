import '@hotwired/turbo';
import { Application, Controller } from '@hotwired/stimulus';

Application.start().register('counter', class extends Controller {
  static targets = ['field', 'left'];
  static values = { max: Number };
  connect() { this.update(); }
  update() { this.leftTarget.textContent = `${this.maxValue - this.fieldTarget.value.length} characters left`; }
});
