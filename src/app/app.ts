import { Component } from '@angular/core';
import { IonApp } from '@ionic/angular/ion-app';
@Component({ selector: 'hf-root', imports: [IonApp], template: '<ion-app />' })
export class App {}
